inputs:
  amount: u64
  bps: 0..10000
errors:
  EMPTY:
    when: amount == 0
    message: {amount} is too little
