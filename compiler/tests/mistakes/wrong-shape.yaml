inputs:
  amount: u64
  bps: 0..10000
output:
  amount: {amount}
