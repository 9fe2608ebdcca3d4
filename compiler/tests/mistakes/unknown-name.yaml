inputs:
  amount: u64
  bps: 0..10000
values:
  fee: flor(amount * bps / 10000)
  net: amout - 1
