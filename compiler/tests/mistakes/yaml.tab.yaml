inputs:
	amount: u64
