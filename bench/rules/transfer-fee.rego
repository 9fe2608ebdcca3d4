package tool

# The values are locals, which cost the VM less than rules do.
result := {"payload": payload, "flags": flags} if {
	newer_from := to_number(input.newer_transfer_fee.epoch)
	is_newer := to_number(input.execution_epoch) >= newer_from
	schedule := input[{true: "newer_transfer_fee", false: "older_transfer_fee"}[is_newer]]
	bps := to_number(schedule.transfer_fee_basis_points)
	cap := to_number(schedule.maximum_fee)
	amount := to_number(input.amount)
	fee := min([ceil_quotient(amount * bps, 10000), cap])
	fee_text := format_int(fee, 10)
	net := amount - fee
	excess := to_number(input.credited_amount) - net
	declared := declared_fee
	mismatch := {true: false, false: declared != fee_text}[declared == null]
	race := (to_number(object.get(input, "verifier_epoch", input.execution_epoch)) >= newer_from) != is_newer
	view := consumer_view(amount, net)
	payload := {
		"schedule": {true: "newer", false: "older"}[is_newer],
		"fee": fee_text,
		"net": format_int(net, 10),
		"withheld_added": fee_text,
		"fee_mismatch": {true: "FeeMismatch", false: null}[mismatch],
		"declared_fee": declared,
		"min_pre_fee_for_net": format_int(smallest_amount(net, bps, cap), 10),
		"reconciliation": ["UNDER_CREDITED", "MATCH", "OVER_CREDITED"][to_number(excess >= 0) + to_number(excess > 0)],
		"credited_amount": input.credited_amount,
		"credited_minus_net": format_int(excess, 10),
		"epoch_race": {true: "EPOCH_SCHEDULE_DIVERGENCE", false: null}[race],
		"execution_epoch": input.execution_epoch,
		"verifier_epoch": object.get(input, "verifier_epoch", null),
		"consumer_view": view,
		"note": data.texts.note,
	}
	flags := array.concat(
		array.concat({true: ["EPOCH_SCHEDULE_DIVERGENCE"], false: []}[race], {true: ["FEE_MISMATCH"], false: []}[mismatch]),
		divergence_flags(view),
	)
}

# A quotient with a remainder would be a double, so the remainder goes first.
ceil_quotient(dividend, divisor) := (padded - (padded % divisor)) / divisor if {
	padded := (dividend + divisor) - 1
}

smallest_amount(net, bps, cap) := 0 if {
	net == 0
} else := net + cap if {
	bps == 10000
} else := min([ceil_quotient(net * 10000, 10000 - bps), net + cap])

declared_fee := input.declared_fee if {
	input.instruction == "TransferCheckedWithFee"
} else := null

consumer_view(amount, net) := {
	"required_amount": input.required_amount,
	"x402_static_path_accept": static_accepts,
	"x402_balance_delta_path_accept": delta_accepts,
	"consumer_path_divergence": static_accepts != delta_accepts,
	"note": data.texts.consumer_view_note,
} if {
	required := to_number(input.required_amount)
	static_accepts := amount == required
	delta_accepts := net >= required
} else := null

divergence_flags(view) := ["CONSUMER_PATH_DIVERGENCE"] if {
	view.consumer_path_divergence
} else := []
