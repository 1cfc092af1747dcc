//! The edge: MCP requests in, tasks performed, MCP results out. Nothing further in knows the protocol.

mod asking;
pub mod envelope;
mod instructions;
mod intake;
pub mod limits;
mod lines;
pub(super) mod masked;
mod progress;
mod stdio;

use std::sync::{Arc, OnceLock};

use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tillgate_core::catalog::Effect;
use tillgate_core::text::{plain, shorten};
use tokio_util::task::AbortOnDropHandle;

pub use stdio::serve_stdio;

use self::asking::Client;
use self::limits::Excess;
use super::Service;
use crate::model::{Caller, Outcome, OutcomeKind, ToolResult};
use crate::pipeline::{Context, Server};
use crate::tools::{Performed, PromptSpec, ResourceSpec, Task, ToolSpec};

const JSON: &str = "application/json";

/// One for each session, or for each request that has none.
pub struct Handler {
    service: Arc<Service>,
    /// Over stdio, the person is at this machine and is the only caller.
    is_local: bool,
    /// Tells the session of changes to the tools, and ends with it.
    announcer: OnceLock<AbortOnDropHandle<()>>,
}

impl Handler {
    pub fn local(service: Arc<Service>) -> Self {
        Self { service, is_local: true, announcer: OnceLock::new() }
    }

    /// For requests that carry their [`Caller`] among their HTTP extensions.
    pub fn remote(service: Arc<Service>) -> Self {
        Self { service, is_local: false, announcer: OnceLock::new() }
    }

    fn caller(&self, request: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        let head = request.extensions.get::<axum::http::request::Parts>();
        let caller =
            head.and_then(|head| head.extensions.get().cloned()).or(self.is_local.then(Caller::local));
        caller.ok_or_else(|| ErrorData::internal_error("The request has no caller.", None))
    }

    /// In a task of its own, so that a write is seen through whatever becomes of the request.
    async fn perform(
        &self,
        task: Task,
        request: RequestContext<RoleServer>,
        responses: Option<InputResponses>,
        state: Option<String>,
    ) -> Result<Performed<InputRequiredResult>, ErrorData> {
        let mut context = Context::new(self.service.server.clone(), self.caller(&request)?);
        if !self.is_local && self.service.server.lifecycle.calls.len() >= self.service.http.max_calls {
            let busy = Outcome::refused(Excess::Busy.to_string());
            return Ok(Performed::Done(context.finish(task.name(), busy.into())));
        }
        context.reporter = progress::reporter(&request);
        let (by_client, cancelled) = (request.ct.clone(), context.cancelled.clone());
        let mut client = Client {
            console: self.service.console.clone(),
            request,
            responses: responses.unwrap_or_default(),
            state,
            is_local: self.is_local,
        };
        context.has_session = !client.is_stateless();
        let service = self.service.clone();
        let mut work = self
            .service
            .server
            .lifecycle
            .calls
            .spawn(async move { task.perform(&service.toolbox, &context, &mut client).await });
        let _if_abandoned = cancelled.clone().drop_guard();
        let ended = match by_client.run_until_cancelled(&mut work).await {
            Some(ended) => ended,
            None => {
                cancelled.cancel();
                work.await
            }
        };
        ended.map_err(|_| {
            ErrorData::internal_error(
                "The server failed on this call. If it was a write, repeat it unchanged to learn its state.",
                None,
            )
        })
    }

    fn resources(&self, templates: bool) -> impl Iterator<Item = ResourceSpec> {
        let all = self.service.toolbox.extensions.iter().flat_map(|extension| extension.resources());
        all.filter(move |spec| spec.is_template() == templates)
    }

    fn prompts(&self) -> impl Iterator<Item = PromptSpec> {
        self.service.toolbox.extensions.iter().flat_map(|extension| extension.prompts())
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let definition = &self.service.server.definition;
        // The lists of resources and prompts are answered even when they are empty, so they must be declared.
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let capabilities = capabilities.enable_resources().enable_prompts().build();
        ServerConfig::new(capabilities)
            .with_server_info(
                Implementation::new(&*definition.binary, &*definition.version).with_title(&*definition.title),
            )
            .with_instructions(instructions::compose(&definition.prefix, &definition.instructions))
    }

    /// Only the older era has this notification, and only it has a connection to announce changes on.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.service.server.lifecycle.tool_changes.subscribe();
        let announce = async move {
            while changes.changed().await.is_ok() && context.peer.notify_tool_list_changed().await.is_ok() {}
        };
        self.announcer.get_or_init(|| AbortOnDropHandle::new(tokio::spawn(announce)));
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    /// From 2026-07-28 on, a client asks to be told of changes.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.service.server.lifecycle.tool_changes.subscribe();
        let announce = async {
            while changes.changed().await.is_ok() {
                // The sink refuses what the client didn't ask for.
                let _ = context.sink().notify_tool_list_changed().await;
            }
        };
        tokio::select! {
            () = announce => {}
            () = context.cancelled() => {}
            () = self.service.server.lifecycle.closing.cancelled() => {}
        }
        Ok(())
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        let method = shorten(&self.service.server.guards.masker.text(&request.method), 100);
        Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, method, None))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.service.toolbox.listed().iter().map(|spec| listed(&self.service.server, spec)).collect(),
        ))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let task =
            Task::Tool { name: params.name.into_owned(), arguments: params.arguments.unwrap_or_default() };
        match self.perform(task, request, params.input_responses, params.request_state).await? {
            Performed::Done(result) if result.kind().is_error() => {
                Ok(CallToolResult::structured_error(result.into_json()).into())
            }
            Performed::Done(result) => Ok(CallToolResult::structured(result.into_json()).into()),
            Performed::Deferred(question) => Ok(question.into()),
            Performed::NotFound(message) => Err(ErrorData::invalid_params(message, None)),
        }
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let listed = self.resources(false).map(|spec| {
            Resource::new(spec.uri, spec.name).with_description(spec.description).with_mime_type(JSON)
        });
        Ok(ListResourcesResult::with_all_items(listed.collect()))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let listed = self.resources(true).map(|spec| {
            ResourceTemplate::new(spec.uri, spec.name).with_description(spec.description).with_mime_type(JSON)
        });
        Ok(ListResourceTemplatesResult::with_all_items(listed.collect()))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        match self
            .perform(
                Task::Resource { uri: params.uri.clone() },
                request,
                params.input_responses,
                params.request_state,
            )
            .await?
        {
            Performed::Done(ToolResult::Plain(content)) => Ok(ReadResourceResult::new(vec![
                ResourceContents::text(content.to_string(), params.uri).with_mime_type(JSON),
            ])
            .into()),
            Performed::Done(ToolResult::Outcome(outcome)) if outcome.status() == Some(404) => {
                Err(ErrorData::resource_not_found(outcome.message().to_owned(), None))
            }
            Performed::Done(ToolResult::Outcome(outcome)) => Err(unfulfilled(&outcome)),
            Performed::Deferred(question) => Ok(question.into()),
            Performed::NotFound(message) => Err(ErrorData::resource_not_found(message, None)),
        }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let listed = self.prompts().map(|spec| {
            let arguments = spec
                .required
                .iter()
                .map(|argument| (argument, true))
                .chain(spec.optional.iter().map(|argument| (argument, false)));
            let arguments = arguments.map(|((name, about), is_required)| {
                PromptArgument::new(*name).with_description(*about).with_required(is_required)
            });
            Prompt::new(spec.name, Some(spec.description), Some(arguments.collect()))
        });
        Ok(ListPromptsResult::with_all_items(listed.collect()))
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let task = Task::Prompt { name: params.name, arguments: params.arguments.unwrap_or_default() };
        match self.perform(task, request, params.input_responses, params.request_state).await? {
            Performed::Done(ToolResult::Plain(text)) => {
                Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, plain(&text))]).into())
            }
            Performed::Done(ToolResult::Outcome(outcome)) => Err(unfulfilled(&outcome)),
            Performed::Deferred(question) => Ok(question.into()),
            Performed::NotFound(message) => Err(ErrorData::invalid_params(message, None)),
        }
    }
}

/// Hints that equal the protocol's defaults are left out, except the two that clients act on.
pub fn listed(server: &Server, spec: &ToolSpec) -> Tool {
    let hints = match spec.effect {
        Effect::Read if spec.is_local() => ToolAnnotations::new().read_only(true).open_world(false),
        Effect::Read => ToolAnnotations::new().read_only(true),
        // Money that has moved can't simply be taken back, even where the write only adds a record.
        effect => {
            ToolAnnotations::new().read_only(false).destructive(effect == Effect::Money || !spec.is_additive)
        }
    };
    Tool::new(spec.name.clone(), spec.description.clone(), spec.input_schema(server)).with_annotations(hints)
}

/// A resource or a prompt has no result that can say what went wrong.
fn unfulfilled(outcome: &Outcome) -> ErrorData {
    let is_callers =
        outcome.kind == OutcomeKind::Refused || matches!(outcome.status(), Some(400 | 404 | 422));
    let message = outcome.message().to_owned();
    if is_callers {
        ErrorData::invalid_params(message, None)
    } else {
        ErrorData::internal_error(message, None)
    }
}
