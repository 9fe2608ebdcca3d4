id: swell
version: 1.0.0
summary: Goes past the limit on memory for a long text of a's.

inputs:
  t: text
  amount: u64

values:
  swollen: replace(t, 'a', t)

checks:
  size:
    - when: amount == len(swollen)
      verdict: pass
      message: It has that length.
    - verdict: fail
      message: It has another length.

totals: [amount]

not_proven: [Anything.]
