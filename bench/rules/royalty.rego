package tool

# The values are locals, which cost the VM less than rules do.
result := {"payload": payload, "flags": [range.flag, claim.flag]} if {
	bps := input.royalty_fraction_bps
	bps_text := format_int(bps, 10)

	# `to_number` goes through a double past 64 bits; `units.parse` does not.
	product := units.parse(input.sale_price) * bps

	# A quotient with a remainder would be a double too.
	computed := format_int((product - (product % 10000)) / 10000, 10)
	claimed := object.get(input, "claimed_royalty_amount", null)
	claim := check_claim(claimed, computed)
	range := {
		true: {
			"verdict": "CONSISTENT",
			"flag": "ERC2981_BPS_IN_RANGE",
			"detail": ") is within the 0-10000 (0-100%) range the OpenZeppelin reference ERC2981 implementation enforces.",
		},
		false: {
			"verdict": "INCONSISTENT",
			"flag": "ERC2981_BPS_OUT_OF_RANGE",
			"detail": `) exceeds 10000 (100%) -- the OpenZeppelin reference ERC2981 implementation reverts on this value ("ERC2981: royalty fee will exceed salePrice"). The recompute below still reports the raw arithmetic.`,
		},
	}[bps <= 10000]
	payload := {
		"overall_determination": [claim.verdict, "INCONSISTENT"][to_number(bps > 10000)],
		"findings": [
			{
				"check": "bps_range_validity",
				"verdict": range.verdict,
				"detail": concat("", ["royalty_fraction_bps (", bps_text, range.detail]),
			},
			{"check": "claimed_amount_match", "verdict": claim.verdict, "detail": claim.detail},
		],
		"sale_price": input.sale_price,
		"royalty_fraction_bps": bps_text,
		"effective_royalty_pct": sprintf("%v%%", [bps / 100]),
		"computed_royalty_amount": computed,
		"claimed_royalty_amount": claimed,
		"receiver": object.get(input, "receiver", null),
		"related_tools": data.texts.related_tools,
		"not_proven": data.texts.not_proven,
		"scope_note": data.texts.scope_note,
	}
}

check_claim(claimed, computed) := {
	"verdict": "INDETERMINATE",
	"flag": "ERC2981_NO_CLAIM",
	"detail": "No claimed_royalty_amount was supplied to compare against.",
} if {
	claimed == null
} else := {
	"verdict": "CONSISTENT",
	"flag": "ERC2981_CLAIMED_MATCH",
	"detail": "claimed_royalty_amount matches the recomputed value.",
} if {
	claimed == computed
} else := {
	"verdict": "INCONSISTENT",
	"flag": "ERC2981_CLAIMED_MISMATCH",
	"detail": concat("", ["claimed_royalty_amount (", claimed, ") does NOT match the recomputed value (", computed, ")."]),
}
