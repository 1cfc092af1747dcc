//! MEXAR's money-changing and remittance API.

mod currencies;
mod customers;
mod trades;

use tillgate::serde_json::{Value, json};
use tillgate::{
    Advice, Call, Context, Controls, Decimal, Demo, Flow, Outcome, Platform, TypedArguments, async_trait,
};

use self::currencies::Currencies;
use self::generated::tools::customers::CREATE_CUSTOMER;
use self::trades::Kind;

tillgate::include_server!("mexar");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .platform(|_| Ok(Mexar::default()))
        .stand_in(tillgate_sandbox::Mexar::default)
        .demo(demo)
        .run()
}

fn demo() -> Demo {
    let purchase = json!({
        "department_id": 1, "customer_id": 1, "side": "buy", "source_currency_id": "USD",
        "amount": 1000, "exchange_rate": 32, "calculation_amount": 32000,
    });
    Demo::default().call("create_exchange", "Luke Harper is at the counter with 1,000 dollars.", purchase)
}

/// The checks that MEXAR leaves to its clients.
#[derive(Default)]
struct Mexar {
    currencies: Currencies,
}

#[async_trait]
impl Platform for Mexar {
    async fn prepare(&self, context: &Context, call: &mut Call) -> Flow<()> {
        if Kind::of(call).is_some() {
            trades::prepare(context, &self.currencies, call).await?;
        } else if let Some(body) = call.input.get_mut("body") {
            self.currencies.replace_codes(context, body).await?;
            // Only a payment has an amount, and the route decides which of these names its currency.
            let name =
                if call.operation.path.ends_with("/send") { "send_currency_id" } else { "currency_id" };
            if let Some(id) = Decimal::from_json(&call.input["body"][name]) {
                call.currency = self.currencies.code(context, &id).await;
            }
        }
        Ok(())
    }

    async fn advise(&self, context: &Context, call: &Call) -> Flow<Advice> {
        let body = &call.input["body"];
        match Kind::of(call) {
            Some(kind) => trades::advise(context, &self.currencies, kind, body).await,
            None if call.operation.id == CREATE_CUSTOMER.operation => customers::advise(context, call).await,
            None if call.operation.path.starts_with("/transactions/") => {
                Ok(trades::recall(context, &self.currencies, call).await.unwrap_or_default())
            }
            None => Ok(Advice::default()),
        }
    }

    async fn conclude(&self, context: &Context, _call: &Call, outcome: &mut Outcome) {
        self.currencies.show_codes(context, outcome).await;
    }
}

async fn read(context: &Context, arguments: &impl TypedArguments) -> Flow<Value> {
    context.fetch(Call::of(&context.server, arguments, Controls::default())?).await
}

/// The records of a list's reply.
fn records(reply: &Value) -> &[Value] {
    reply["data"].as_array().map_or(&[], Vec::as_slice)
}
