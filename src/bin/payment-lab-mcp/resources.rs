//! The ledger as resources.

use tillgate::serde_json::Value;
use tillgate::{Call, Context, Controls, Extension, Flow, ResourceSpec, TypedArguments, async_trait};

use crate::generated::tools::accounts::{GetAccount, ListAccounts};
use crate::generated::tools::transactions::{GetTransaction, ListTransactions};

const ACCOUNTS: &str = "accounts://list";
const ACCOUNT: &str = "accounts://{id}";
const HISTORY: &str = "transactions://history";
const TRANSACTION: &str = "transactions://{id}";

pub struct Resources;

#[async_trait]
impl Extension for Resources {
    fn resources(&self) -> Vec<ResourceSpec> {
        vec![
            ResourceSpec { uri: ACCOUNTS, name: "accounts", description: "Every account, with its balance." },
            ResourceSpec { uri: ACCOUNT, name: "account", description: "One account." },
            ResourceSpec {
                uri: HISTORY,
                name: "transactions",
                description: "The transactions, newest first.",
            },
            ResourceSpec { uri: TRANSACTION, name: "transaction", description: "One transaction." },
        ]
    }

    async fn read_resource(&self, context: &Context, uri: &str, id: &str) -> Flow<Value> {
        match uri {
            ACCOUNTS => read(context, &ListAccounts::default()).await,
            ACCOUNT => read(context, &GetAccount { id: id.to_owned() }).await,
            HISTORY => read(context, &ListTransactions::default()).await,
            _ => read(context, &GetTransaction { id: id.to_owned() }).await,
        }
    }
}

pub async fn read(context: &Context, arguments: &impl TypedArguments) -> Flow<Value> {
    context.fetch(Call::of(&context.server, arguments, Controls::default())?).await
}
