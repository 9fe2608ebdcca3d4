inputs:
  amount: {type: u64, doc: In cents, before tax.}
