-- The rule of `transfer-fee` for a TransferChecked, with its hash. The JSON is written in canonical order by hand,
-- which is the fastest way here. Nothing is validated.
WITH terms AS (
    SELECT *,
        execution_epoch >= "newer_transfer_fee.epoch" AS is_newer,
        if(is_newer, "newer_transfer_fee.maximum_fee", "older_transfer_fee.maximum_fee") AS cap,
        if(is_newer, "newer_transfer_fee.transfer_fee_basis_points", "older_transfer_fee.transfer_fee_basis_points") AS bps
    FROM transfers
), fees AS (
    SELECT *, least((amount::HUGEINT * bps + 9999) // 10000, cap)::BIGINT AS fee FROM terms
), nets AS (
    SELECT *, amount - fee AS net, credited_amount - (amount - fee) AS credited_minus_net FROM fees
), results AS (
    SELECT *,
        if(is_newer, 'newer', 'older') AS schedule,
        CASE sign(credited_minus_net) WHEN 0 THEN 'MATCH' WHEN 1 THEN 'OVER_CREDITED' ELSE 'UNDER_CREDITED' END AS reconciliation,
        CASE WHEN bps = 10000 AND net > 0 THEN net + cap WHEN net = 0 THEN 0
            ELSE least((net::HUGEINT * 10000 + 9999 - bps) // (10000 - bps), net + cap)::BIGINT END AS min_pre_fee_for_net
    FROM nets
)
SELECT if(credited_minus_net = 0, 'pass', 'fail') AS outcome,
    amount, schedule, fee, net, credited_amount, credited_minus_net, reconciliation, min_pre_fee_for_net,
    sha256(concat(
        '{"output_payload":{"consumer_view":null,"credited_amount":"', credited_amount,
        '","credited_minus_net":"', credited_minus_net,
        '","declared_fee":null,"epoch_race":null,"execution_epoch":"', execution_epoch, '","fee":"', fee,
        '","fee_mismatch":null,"min_pre_fee_for_net":"', min_pre_fee_for_net, '","net":"', net,
        '","note":"', getvariable('note'), '","reconciliation":"', reconciliation, '","schedule":"', schedule,
        '","verifier_epoch":null,"withheld_added":"', fee,
        '"},"policy_parameters":{"amount":"', amount, '","credited_amount":"', credited_amount,
        '","execution_epoch":"', execution_epoch, '","instruction":"', instruction,
        '","newer_transfer_fee":{"epoch":"', "newer_transfer_fee.epoch", '","maximum_fee":"', "newer_transfer_fee.maximum_fee",
        '","transfer_fee_basis_points":"', "newer_transfer_fee.transfer_fee_basis_points",
        '"},"older_transfer_fee":{"epoch":"', "older_transfer_fee.epoch", '","maximum_fee":"', "older_transfer_fee.maximum_fee",
        '","transfer_fee_basis_points":"', "older_transfer_fee.transfer_fee_basis_points", '"}}}'
    )) AS execution_hash
FROM results
