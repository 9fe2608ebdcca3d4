inputs: {votes: list of boolean, pot: u64, heads: u64}
errors: {NONE: {message: no votes}}
values:
  opening: first(votes) otherwise refuse NONE
  each: if len(votes) > 0 and (not first(votes) or heads > 0) then floor(pot / heads) else 0
