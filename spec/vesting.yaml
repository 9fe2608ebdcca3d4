# yaml-language-server: $schema=../generated/spec.schema.json

id: vesting
version: 1.0.0
summary: Works out what has vested, and what can be released, under linear vesting with a cliff.

inputs:
  total_allocation: {type: u256, doc: "All that vests, with what has been released."}
  released: {type: u256, default: 0, doc: What has been paid out so far.}
  start: {type: u64, doc: When vesting starts in Unix seconds.}
  duration: {type: u64, doc: Seconds from the start until all has vested.}
  cliff: {type: u64, default: 0, doc: Seconds from the start in which nothing vests.}
  at: {type: u64, doc: The moment in question in Unix seconds.}
  claimed: {type: u256, optional: true, doc: What is said to be releasable.}

errors:
  CLIFF_AFTER_END:
    doc: The cliff is longer than the duration.
    when: cliff > duration
    message: cliff ({cliff}) is longer than duration ({duration}), so no such wallet can be deployed
  CLIFF_OVERFLOW:
    doc: The end of the cliff passes 64 bits.
    when: start + cliff >= 2^64
    message: start ({start}) plus cliff ({cliff}) passes 64 bits, so no such wallet can be deployed
  VESTING_OVERFLOW:
    doc: The wallet's own product passes 256 bits.
    message: total_allocation ({total_allocation}) times the seconds elapsed passes 256 bits, so the wallet reverts

values:
  vested:
    doc: What has vested by then.
    source: OpenZeppelin Contracts 5, VestingWalletCliff._vestingSchedule
    is:
      - when: at < start + cliff
        then: 0
      - when: at >= start + duration
        then: total_allocation
      - when: total_allocation * (at - start) >= 2^256
        then: refuse VESTING_OVERFLOW
      - otherwise: floor(total_allocation * (at - start) / duration)
  releasable:
    doc: What has vested and is not yet released.
    is: max(vested - released, 0)
  difference:
    doc: The claim less releasable.
    is: if claimed is present then claimed - releasable

checks:
  release:
    - when: released <= vested
      verdict: pass
      message: No more was released ({released}) than has vested ({vested}).
    - verdict: fail
      message: What was released ({released}) is {released - vested} more than has vested ({vested}).
  claim:
    - when: claimed is absent
      verdict: undetermined
      message: There is no claim to compare with releasable ({releasable}).
    - when: claimed == releasable
      verdict: pass
      message: The claim equals releasable ({releasable}).
    - verdict: fail
      message: The claim ({claimed}) differs from releasable ({releasable}) by {signed(difference)}.

not_proven:
  - That the schedule and the amounts are the wallet's. Nothing is read from the chain.
  - That the wallet holds the releasable amount, or who may release it.

output: [vested, releasable, difference]
figures: [vested, releasable, claimed, difference]
totals: [vested, releasable, claimed]
at_stake: difference

example: {total_allocation: "1200", released: "100", start: "1000", duration: "12", cliff: "3", at: "1006", claimed: "500"}
