inputs:
  amount: u64
  bps: 0..10000
values:
  gross: ceil(amount * 10000 / (10000 - bps))
