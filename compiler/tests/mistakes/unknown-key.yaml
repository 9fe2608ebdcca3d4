inputs:
  amount: {type: u64, optinal: true}
