# yaml-language-server: $schema=../generated/spec.schema.json

id: art-608-erc2981-royalty-calculator
name: royalty
version: 1.0.0
summary: Recomputes an ERC-2981 royalty and compares it with a claimed amount.
mcp_name: calculate_erc2981_royalty
mandate_type: payment_policy

inputs:
  sale_price: {type: u256, as_given: true, doc: Price in the currency's smallest unit.}
  royalty_fraction_bps: {type: u96, as_given: true, written_as: number, doc: 10000 is 100%.}
  claimed_royalty_amount: {type: u256, as_given: true, optional: true, doc: The royalty that was paid or quoted.}
  receiver: {type: text, optional: true, doc: Who gets the royalty. It is echoed and not checked.}

values:
  royalty: floor(sale_price * royalty_fraction_bps / 10000)
  difference: {is: if claimed_royalty_amount is present then claimed_royalty_amount - royalty, doc: The claim less royalty.}

verdicts:                        # worst first
  INCONSISTENT: fail
  INDETERMINATE: undetermined
  CONSISTENT: pass

checks:
  bps_range_validity:
    - when: royalty_fraction_bps <= 10000
      verdict: CONSISTENT
      message: >-
        royalty_fraction_bps ({royalty_fraction_bps}) is within the 0-10000 (0-100%) range the OpenZeppelin reference
        ERC2981 implementation enforces.
    - verdict: INCONSISTENT
      message: >-
        royalty_fraction_bps ({royalty_fraction_bps}) exceeds 10000 (100%) -- the OpenZeppelin reference ERC2981
        implementation reverts on this value ("ERC2981: royalty fee will exceed salePrice"). The recompute below still
        reports the raw arithmetic.
  claimed_amount_match:          # the first case that holds decides
    - when: claimed_royalty_amount is absent
      verdict: INDETERMINATE
      message: No claimed_royalty_amount was supplied to compare against.
    - when: claimed_royalty_amount == royalty
      verdict: CONSISTENT
      message: claimed_royalty_amount matches the recomputed value.
    - verdict: INCONSISTENT
      message: claimed_royalty_amount ({claimed_royalty_amount}) does NOT match the recomputed value ({royalty}).

not_proven:
  - item: On-chain royaltyInfo() response
    detail: >-
      This tool never calls a contract's royaltyInfo(tokenId, salePrice). sale_price and royalty_fraction_bps are
      caller-declared, not read from chain state.
  - item: Marketplace enforcement
    detail: >-
      ERC-2981 is a voluntary signalling standard. A computed royalty amount is what the formula yields, not a guarantee
      any marketplace will pay it.
  - item: Per-token royalty override correctness
    detail: >-
      Many ERC-2981 implementations allow a per-token royalty that overrides a contract default. This tool has no way to
      know which one governs a given tokenId -- royalty_fraction_bps is exactly what the caller declares.

constants:
  related_tools:
    - tool_id: 528-nft-metadata-validator
      relation: Validates the token metadata JSON this royalty figure would accompany.
    - tool_id: 521-cant-be-evil-nft-license-picker
      relation: Picks the license terms a royalty-bearing NFT is minted under.
  scope_note: >-
    Recomputes an ERC-2981 royalty amount as floor(sale_price * royalty_fraction_bps / 10000), the same integer-division
    convention the OpenZeppelin reference ERC2981 implementation uses. Zero network calls -- this tool never queries a
    contract's actual royaltyInfo() return value; sale_price, royalty_fraction_bps, and receiver are all
    caller-declared. ERC-2981 royalty payment is a voluntary off-chain convention: most marketplaces are not required to
    honor it, and this tool makes no claim that any marketplace will actually pay the computed amount.

figures: [sale_price, royalty_fraction_bps, royalty, claimed_royalty_amount, difference]
totals: [sale_price, royalty, claimed_royalty_amount]
at_stake: difference

output:
  overall_determination: "{verdict}"
  findings:
    for: finding in findings
    then: {check: "{finding.check}", verdict: "{finding.verdict}", detail: "{finding.message}"}
  sale_price: "{sale_price}"
  royalty_fraction_bps: "{royalty_fraction_bps}"
  effective_royalty_pct: "{royalty_fraction_bps * 0.01}%"
  computed_royalty_amount: "{royalty}"
  claimed_royalty_amount: "{claimed_royalty_amount}"
  receiver: "{receiver}"
  related_tools: "{related_tools}"
  not_proven: "{not_proven}"
  scope_note: "{scope_note}"

flags:
  - {when: royalty_fraction_bps <= 10000, then: ERC2981_BPS_IN_RANGE, otherwise: ERC2981_BPS_OUT_OF_RANGE}
  - {when: claimed_amount_match == CONSISTENT, then: ERC2981_CLAIMED_MATCH}
  - {when: claimed_amount_match == INCONSISTENT, then: ERC2981_CLAIMED_MISMATCH}
  - {when: claimed_amount_match == INDETERMINATE, then: ERC2981_NO_CLAIM}

refusal:                         # here an input that is not usable is absent
  flags: [ERC2981_INDETERMINATE, ERC2981_MALFORMED_INPUT]
  output:
    overall_determination: INDETERMINATE
    findings:
      - check: input_validation
        verdict: INDETERMINATE
        detail: "{join(error.message for error in errors, '; ')}"
    sale_price: "{sale_price}"
    royalty_fraction_bps: "{royalty_fraction_bps}"
    effective_royalty_pct: null
    computed_royalty_amount: null
    claimed_royalty_amount: "{claimed_royalty_amount}"
    receiver: "{receiver}"
    related_tools: "{related_tools}"
    not_proven: "{not_proven}"
    scope_note: "{scope_note}"

outcome_signs:
  - {outcome: refused, at: output_payload.findings.0.check, is: input_validation}

example: {sale_price: "1000000000000000000", royalty_fraction_bps: 250, claimed_royalty_amount: "25000000000000000"}
