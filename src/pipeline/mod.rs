//! The one way from a call to the platform: `check`, and then for a write
//! `prepare -> decide -> execute -> record -> present`.

mod audit;
mod authorize;
mod check;
mod context;
mod controls;
mod decide;
mod execute;
mod listing;
mod lookup;
mod movement;
mod platform;
mod prepare;
pub mod present;
mod query;
mod record;
mod scales;
mod server;
mod typed;

use std::sync::Arc;

use serde_json::Value;
use tillgate_core::catalog::Effect;

pub use audit::Trace;
pub use authorize::TokenSource;
pub use context::{Context, Reporter};
pub use platform::{Access, Advice, Ordinary, Platform};
pub use query::Query;
pub use server::Server;

use self::check::check;
use self::decide::{Decision, decide, foresee};
use self::execute::{Delivery, execute, send_read};
use self::prepare::prepare;
use self::record::record;
use crate::model::{Call, Flow, Halt, Outcome};
use crate::upstream::Request;
pub use record::record_decline;

/// The larger steps are boxed: an unboxed future is copied whole each time that it is handed on.
async fn run(context: &Context, mut call: Call) -> Flow<Outcome> {
    let mut trace = Trace::of(&call);
    let ended = async {
        let request = check(context, &mut call).await?;
        trace.tenant.clone_from(&call.tenant);
        match call.effect {
            Effect::Read => Box::pin(read(context, &call, request, &mut trace)).await,
            _ => Box::pin(write(context, &call, &request, &mut trace)).await,
        }
    };
    let mut outcome = match ended.await {
        Ok(outcome) => outcome,
        Err(Halt::Outcome(outcome)) => *outcome,
        Err(question) => return Err(question),
    };
    // A preview has some of them among its warnings.
    call.notes.retain(|note| !outcome.message().contains(note.as_str()));
    call.notes.iter().for_each(|note| outcome.say(note));
    context.leave(trace.ended(&outcome));
    Ok(outcome)
}

async fn read(context: &Context, call: &Call, request: Request, trace: &mut Trace) -> Flow<Outcome> {
    let delivery = send_read(context, call, request).await?;
    trace.note(&context.server, &delivery);
    let mut outcome = present::result(context, call, delivery).await.shown?;
    context.server.platform.conclude(context, call, &mut outcome).await;
    Ok(outcome)
}

async fn write(context: &Context, call: &Call, request: &Request, trace: &mut Trace) -> Flow<Outcome> {
    let server = &context.server;
    let write = Arc::new(prepare(context, call, request).await?);
    if !call.controls.confirm {
        return Ok(present::preview(context, call, &write, foresee(server, &write).await).await);
    }
    let cleared = match decide(context, call, &write, trace).await? {
        Decision::Cleared(cleared) => cleared,
        Decision::Withheld(withheld) => return Ok(present::withheld(context, call, withheld).await),
    };
    let delivery = execute(context, call, &cleared).await;
    server.loads.outdate();
    trace.note(server, &delivery);
    let result = present::result(context, call, delivery).await;
    let recorded = record(context, call, cleared, &result).await;
    let mut outcome = present::recorded(&server.catalog, call, result.shown, &recorded)?;
    server.platform.conclude(context, call, &mut outcome).await;
    Ok(outcome)
}

/// A read whose reply is for code, and so is not shaped for an agent.
async fn fetch(context: &Context, mut call: Call) -> Flow<Value> {
    let request = check(context, &mut call).await?;
    match send_read(context, &call, request).await? {
        Delivery::Answered(reply) if reply.is_success() && reply.is_too_heavy() => {
            Err(Outcome::failed("The platform's reply has too many values to be read whole.").into())
        }
        Delivery::Answered(reply) if reply.is_success() && reply.body.is_ok() => match reply.text().trim() {
            "" => Ok(Value::Null),
            text => serde_json::from_str(text).map_err(|_| present::not_json(&call, &reply).into()),
        },
        delivery => Err(present::unsuccessful(&context.server, &call, delivery).shown?.into()),
    }
}
