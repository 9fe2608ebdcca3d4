inputs:
  amount: u64
  bps: 0..10000
  start: date
values:
  sum: amount + start
  mixed: if amount > 0 then bps else 'none'
