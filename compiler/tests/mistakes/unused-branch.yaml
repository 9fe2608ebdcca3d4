inputs:
  sales: u64
values:
  tier: if sales > 100 then 1 else if sales > 500 then 2 else 0
  sign: if sales >= 0 then 1 else -1
