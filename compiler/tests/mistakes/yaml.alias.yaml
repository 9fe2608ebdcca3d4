inputs:
  amount: &money u64
  fee: *money
