inputs:
  amount: u64
  claimed: {type: u64, optional: true}
values:
  difference: claimed - amount
