//! The one way from a call to the platform:
//! `arguments -> policy -> request -> gate -> send -> reply -> audit`.

mod arguments;
mod audit;
mod call;
mod gate;
mod policy;
mod reply;
mod request;
mod send;

use serde_json::Value;
use tillgate_core::catalog::Effect;

pub use audit::{Audit, Facts};
pub use call::{Call, Controls};
pub use policy::{Policy, switched_off};
pub use reply::{MAX_RESULT_BYTES, bound};
pub use request::{Request, percent_encoded};
pub use send::{Reply, Transport};

use self::gate::Cleared;
use self::send::Delivery;
use crate::{Context, Flow, Halt, Outcome};

/// The larger steps are boxed: an unboxed future is copied whole each time that it is handed on.
pub async fn run(context: &Context, mut call: Call) -> Flow<Outcome> {
    let mut facts = Facts::of(&call);
    let ended = async {
        let request = prepare(context, &mut call).await?;
        facts.tenant.clone_from(&call.tenant);
        let mut cleared = gate::pass(context, &call, request, &mut facts).await?;
        let delivery = match cleared.seal(context, &call).await {
            Ok(()) => Box::pin(send::deliver(context, &call, &cleared)).await,
            Err(halt) => Delivery::Halted(halt),
        };
        facts.note(context, &delivery);
        let mut outcome = Box::pin(reply::conclude(context, &call, cleared, delivery)).await?;
        context.server.platform.conclude(context, &call, &mut outcome).await;
        Ok(outcome)
    };
    let mut outcome = match ended.await {
        Ok(outcome) => outcome,
        Err(Halt::Outcome(outcome)) => *outcome,
        Err(question) => return Err(question),
    };
    call.notes.iter().for_each(|note| outcome.say(note));
    facts.leave_in(context, &outcome);
    Ok(outcome)
}

/// The same steps for a read whose reply is for code, and so is not shaped for an agent.
pub async fn fetch(context: &Context, mut call: Call) -> Flow<Value> {
    let request = prepare(context, &mut call).await?;
    let cleared = Cleared::read(&call, request)?;
    match send::deliver(context, &call, &cleared).await {
        Delivery::Answered(reply) if reply.is_success() && reply.body.is_ok() => Ok(reply.json()),
        delivery => Err(reply::unsuccessful(context, &call, delivery)?.into()),
    }
}

/// From arguments to a request that the policy allows.
async fn prepare(context: &Context, call: &mut Call) -> Flow<Request> {
    let server = &context.server;
    // First, so that what is switched off can't cause even a look-up.
    match server.platform.may_only_read(call.operation) {
        true => permit(context, &Call { effect: Effect::Read, ..call.clone() })?,
        false => permit(context, call)?,
    }
    arguments::parse_groups(server, call);
    arguments::settle_tenant(server, call)?;
    server.platform.prepare(context, call).await?;
    permit(context, call)?;
    arguments::check(server, call)?;
    request::build(server, call, &call.input)
}

fn permit(context: &Context, call: &Call) -> Flow<()> {
    context.server.policy.check(context, call)?;
    if call.effect != Effect::Read && call.is_for_reads {
        let tool = context.server.tool_name("call_operation");
        return Err(Halt::refused(format!("{} is a write. Use {tool}.", call.operation.route())));
    }
    Ok(())
}
