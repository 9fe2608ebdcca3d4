//! What an agent can call: each tool, and the verification of a receipt.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool as Listed,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use super::super::Service;
use crate::audit::{Demands, NOT_REPLAYED};
use crate::input::{closest, parse_record, unused_keys};
use crate::json::{Document, Kind, Node};
use crate::load::Replayer;
use crate::receipt::{Chain, ExecutionHash, Replay, computed_hash, signer_in};
use crate::{Outcome, Run, Spec, Tool, description, limits};

/// The one argument that the SDK sees, which holds all the others.
pub const SOURCE_KEY: &str = "arguments as they were sent";
const ARGUMENTS: [&str; 5] =
    ["policy_parameters", "parent_hashes", "parent_tool_ids", "chain_depth", "compute"];
pub const VERIFY: &str = "verify_execution_hash";
const INSTRUCTIONS: &str = "Each tool recomputes an amount exactly and gives a receipt. Use them instead of doing the arithmetic, and send amounts as strings of digits.";

#[derive(Clone)]
pub struct Calls {
    service: Arc<Service>,
}

fn listed(name: &'static str, description: String, properties: Value, required: &[&str]) -> Listed {
    let schema =
        [("type", "object".into()), ("properties", properties), ("required", required.into())];
    let schema: serde_json::Map<_, _> =
        schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    Listed::new(name, description, schema)
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

fn listed_tool(spec: &'static Spec) -> Listed {
    let texts = |description| json!({"type": "array", "items": {"type": "string"}, "description": description});
    let properties = json!({
        "policy_parameters": description::input_schema(spec),
        "parent_hashes": texts("The execution_hash of each receipt that this one follows from."),
        "parent_tool_ids": texts("The tool_id of each of those."),
        "chain_depth": {"type": "integer", "description": "One more than the greatest chain_depth among them. The default is 1."},
    });
    listed(
        spec.mcp_name,
        format!("{} It does not prove: {}", spec.summary, spec.not_proven.join(" ")),
        properties,
        &["policy_parameters"],
    )
    .with_title(spec.name)
}

fn listed_verification() -> Listed {
    let properties = json!({
        "artifact": {"type": "object", "description": "A whole receipt. Or else give policy_parameters, output_payload and claimed_hash, which checks the hash alone."},
        "policy_parameters": {"type": "object"}, "output_payload": {"type": "object"}, "claimed_hash": {"type": "string"},
        "require_replay": {"type": "boolean", "description": "Fail a receipt that cannot be replayed here. Set it before you rely on the amounts."},
        "signer": {"type": "string", "description": "Fail a receipt that this did:key has not signed."},
    });
    let summary = "Verifies a receipt: recomputes its hash, replays it if its tool is here, and checks its signatures.";
    listed(VERIFY, summary.to_owned(), properties, &[])
}

impl Calls {
    pub fn new(service: Arc<Service>) -> Self {
        Self { service }
    }
}

impl ServerHandler for Calls {
    fn get_info(&self) -> ServerConfig {
        let config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        config
            .with_server_info(Implementation::new("rulemint", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let served = self.service.tools.now();
        let tools = description::current(&served.callable).into_iter().map(listed_tool);
        Ok(ListToolsResult::with_all_items(tools.chain([listed_verification()]).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let served = self.service.tools.now();
        if served.contested.contains(&*request.name) {
            let cause =
                format!("two tools are called {}: the server's log names them", request.name);
            return Err(ErrorData::invalid_params(cause, None));
        }

        let callable = &served.callable;
        let tool = callable.iter().copied().find(|tool| tool.spec().mcp_name == request.name);
        if tool.is_none() && request.name != VERIFY {
            let names: Vec<_> =
                callable.iter().map(|tool| tool.spec().mcp_name).chain([VERIFY]).collect();
            return Err(ErrorData::invalid_params(
                format!("there is no such tool; there are {}", names.join(", ")),
                None,
            ));
        }
        let service = Arc::clone(&self.service);
        let result = tokio::task::spawn_blocking(move || {
            let source = request
                .arguments
                .as_ref()
                .map_or(Some("{}"), |arguments| arguments.get(SOURCE_KEY)?.as_str());
            let source = source.ok_or("the arguments repeat a key, or nest too deep")?;
            let arguments = Document::parse(source.as_bytes(), limits::RECEIPT_NESTING)
                .map_err(|error| error.to_string())?;
            tool.map_or_else(
                || verify(&service, arguments.root()),
                |tool| run(&service, tool, arguments.root()),
            )
        });
        let result =
            result.await.map_err(|_| ErrorData::internal_error("the call was cut short", None))?;
        Ok(result
            .unwrap_or_else(|cause| CallToolResult::error(vec![ContentBlock::text(cause)]))
            .into())
    }
}

fn run(service: &Service, tool: &dyn Tool, arguments: Node<'_>) -> Result<CallToolResult, String> {
    // Otherwise a wrong claim in the wrong place would pass as no claim.
    let inputs = || tool.spec().inputs.iter().map(|input| input.name);
    let mut others = arguments.children().filter(|(key, _)| !ARGUMENTS.contains(key));
    if let Some(input) = others.find_map(|(key, _)| closest(key, inputs())) {
        return Err(format!("{input} is an input, and the inputs go in policy_parameters"));
    }
    let parameters =
        arguments.get("policy_parameters").filter(|parameters| parameters.kind() == Kind::Object);
    let (mut record, mut run) = (Document::default(), Run::default());
    let source =
        parameters.ok_or("the inputs go in policy_parameters, which is an object")?.source();
    parse_record(&mut record, source.as_bytes()).map_err(|unreadable| unreadable.to_string())?;
    let outcome = run.try_execute(tool, record.root()).map_err(|fault| fault.to_string())?;
    let note = unused_keys(tool.spec(), record.root());
    let receipt = service.issuer(tool.spec(), Chain::read(arguments)?).receipt(&run);
    let artifact: Value = receipt.parse().map_err(|error| format!("{error}"))?;
    record
        .reparse(receipt.as_bytes(), limits::RECEIPT_NESTING)
        .map_err(|error| error.to_string())?;
    let computed = computed_hash(record.root())?;
    let hash_valid = artifact.get("execution_hash").is_some_and(|hash| hash == computed.as_str());
    let content =
        [Some(receipt), note.clone()].into_iter().flatten().map(ContentBlock::text).collect();
    let mut result = if outcome == Outcome::Refused {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    };
    let members = [
        ("artifact", artifact),
        ("computed_hash", computed.as_str().into()),
        ("hash_valid", hash_valid.into()),
        ("outcome", outcome.word().into()),
    ];
    result.structured_content =
        Some(members.into_iter().chain(note.map(|note| ("note", note.into()))).collect());
    Ok(result)
}

fn demands(arguments: Node<'_>) -> Result<Demands, String> {
    let given = |key| arguments.get(key).filter(|value| value.kind() != Kind::Null);
    let require_replay = given("require_replay").map_or(Ok(false), |value| value.text().parse());
    let signer = given("signer")
        .map(|signer| signer_in(signer.text()).ok_or("signer is not an Ed25519 did:key"));
    Ok(Demands {
        hash_only: false,
        require_replay: require_replay.or(Err("require_replay is true or false"))?,
        signers: signer.transpose()?.into_iter().map(str::to_owned).collect(),
    })
}

fn verify(service: &Service, arguments: Node<'_>) -> Result<CallToolResult, String> {
    let mut receipt = Document::default();
    match arguments.get("artifact").filter(|artifact| artifact.kind() != Kind::Null) {
        // Agents often hand back the text of a result.
        Some(text) if text.kind() == Kind::String => receipt
            .reparse(text.text().as_bytes(), limits::RECEIPT_NESTING)
            .map_err(|error| error.to_string())?,
        Some(artifact) => receipt.push_copy("", artifact),
        None => {
            receipt = Document::object();
            for (key, argument) in [
                ("policy_parameters", "policy_parameters"),
                ("output_payload", "output_payload"),
                ("execution_hash", "claimed_hash"),
            ] {
                receipt.set(
                    key,
                    arguments.get(argument).ok_or(
                        "give artifact, or policy_parameters, output_payload and claimed_hash",
                    )?,
                );
            }
        }
    }
    if let Some(claimed) = arguments
        .get("claimed_hash")
        .filter(|claimed| claimed.kind() != Kind::Null && receipt.root().kind() == Kind::Object)
    {
        receipt.set("execution_hash", claimed);
    }

    let receipt = receipt.root();
    let served = service.tools.now();
    let mut replayer = Replayer::new(&served.trusted);
    let found = replayer.verify(receipt);
    let cause = demands(arguments)?.failure_of(&found);
    let (replay, not_established) = match &found.replay {
        Replay::Matched(_) => ("same", None),
        Replay::Failed(_) => ("contradicted", None),
        Replay::Faulted(_) | Replay::NotLoaded(_) | Replay::UnknownTool(_) | Replay::Skipped => {
            ("not replayed", Some(NOT_REPLAYED))
        }
    };
    let signature = found
        .signers
        .as_ref()
        .map_or("failed", |signers| if signers.is_empty() { "unsigned" } else { "holds" });
    Ok(CallToolResult::structured(json!({
        "valid": cause.is_none(), "cause": cause, "not_established": not_established, "rules": replayer.used.lines(),
        "computed_hash": computed_hash(receipt).ok().as_ref().map(ExecutionHash::as_str), "claimed_hash": receipt.get("execution_hash").map(Node::text),
        "hash_valid": found.hash.is_ok(), "replay": replay, "signature": signature, "signers": found.signers.as_deref().unwrap_or_default(),
    })))
}
