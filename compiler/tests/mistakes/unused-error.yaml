inputs:
  amount: u64
errors:
  TOO_LARGE: {message: the amount is too large}
output: [amount]
