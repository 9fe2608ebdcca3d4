inputs:
  amount: u64
  bps: 0..10000
errors:
  EMPTY:
    when: amount == 0
    message: Nothing to do: the amount is 0
