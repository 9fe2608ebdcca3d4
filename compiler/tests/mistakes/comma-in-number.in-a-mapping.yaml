inputs:
  price: u64
constants:
  plan: {cap: 50,5}
values:
  capped: min(price, plan.cap)
