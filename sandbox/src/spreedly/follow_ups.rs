//! What can be done to a transaction that exists.

use serde_json::{Value, json};

use super::charges::{PURCHASE, SUCCEEDED, Standing};
use super::fields::{Answer, Fields, invalid, is_among, refusal};
use super::store::{Kind, Store, text};
use super::vault::merged_metadata;
use super::{no_route, wrapped};

/// Each action, the type of transaction that it makes, and the types that it applies to.
const FOLLOW_UPS: [(&str, &str, &str); 3] = [
    ("capture", "Capture", "Authorization"),
    ("void", "Void", "Authorization Purchase Capture"),
    ("credit", "Credit", "Purchase Capture"),
];

const INHERITED_METADATA: &str = "reference_transaction_metadata";

impl Store {
    /// A capture, void or credit. One that is refused still leaves a failed transaction.
    pub fn follow_up(&mut self, token: &str, action: &str, body: &Fields) -> Answer {
        let (_, transaction_type, applies_to) =
            FOLLOW_UPS.into_iter().find(|(own, ..)| *own == action).ok_or_else(no_route)?;
        let original = self.find(Kind::Transaction, token)?;
        let fields = body.check("", &["transaction"])?.object("transaction")?;
        let optional: &[&str] = if action == "void" { &[] } else { &["amount currency_code"] };
        let amount = fields.check("", optional)?.amount()?.unwrap_or(amount_of(original));
        if fields.has("currency_code") && *fields.get("currency_code") != original["currency_code"] {
            return Err(invalid("currency_code", "must be that of the original transaction"));
        }
        let obstacle = if is_among(text(original, "transaction_type"), applies_to) {
            self.obstacle(original, transaction_type, amount)
        } else {
            Some("The original transaction is not of a type that allows this.")
        };
        let mut transaction =
            json!({"transaction_type": transaction_type, "reference_token": token, "amount": amount});
        for name in
            "currency_code order_id gateway_token gateway_type on_test_gateway payment_method".split(' ')
        {
            transaction[name] = original[name].clone();
        }
        // Spreedly repeats a charge's metadata in all that follows from it, under another name.
        let inherited =
            ["transaction_metadata", INHERITED_METADATA].into_iter().find_map(|name| original.get(name));
        if let Some(metadata) = inherited {
            transaction[INHERITED_METADATA] = metadata.clone();
        }
        self.send_to_gateway(transaction, obstacle.map_or(SUCCEEDED, Standing::failed))
    }

    fn obstacle(&self, original: &Value, transaction_type: &str, amount: u64) -> Option<&'static str> {
        let later = self.all(Kind::Transaction).filter(|other| other["reference_token"] == original["token"]);
        let later: Vec<&Value> = later.filter(|other| other["succeeded"] == true).collect();
        let has = |wanted: &str| later.iter().any(|other| other["transaction_type"] == wanted);
        let used: u64 = later.iter().map(|other| amount_of(other)).sum();
        Some(match () {
            () if original["succeeded"] != true => "The original transaction has not succeeded.",
            () if has("Void") => "The original transaction has been voided.",
            () if has("Capture") => "The authorization has been captured.",
            () if has("Credit") && transaction_type == "Void" => {
                "The original transaction has been refunded."
            }
            () if amount > amount_of(original) - used => {
                "The amount is more than what is left of the original."
            }
            () => return None,
        })
    }

    /// The sandbox's payer always passes the challenge.
    pub fn complete(&mut self, token: &str, body: &Fields) -> Answer {
        body.check("", &[])?;
        self.awaiting(token, "challenge")?;
        self.settle(token)
    }

    pub fn confirm(&mut self, token: &str, body: &Fields) -> Answer {
        body.check("", &["transaction state nonce device_data username message payment_method"])?;
        let fields = body.object("transaction")?;
        self.check_references(fields.check("", &[PURCHASE.optional, &[PURCHASE.required]].concat())?)?;
        let pending = self.awaiting(token, "redirect")?;
        let differs = |name: &&str| fields.has(name) && *fields.get(name) != pending[*name];
        if let Some(name) = ["amount", "currency_code"].into_iter().find(differs) {
            return Err(invalid(name, "must be that of the pending transaction"));
        }
        match body.text("state") {
            "" if !body.has("transaction") => Err(invalid("transaction", "is needed without a state")),
            "Successful" if !body.has("nonce") => Err(invalid("nonce", "can't be blank")),
            "" | "Successful" => self.settle(token),
            "Cancelled" | "Failed" => {
                let change = Standing::failed("The payer did not pay.").onto(json!({"checkout_url": null}));
                Ok(wrapped(422, Kind::Transaction, &self.update(Kind::Transaction, token, change)?))
            }
            _ => Err(invalid("state", "must be Successful, Cancelled or Failed")),
        }
    }

    /// A transaction whose result was unknown turns out to have succeeded.
    pub fn sync(&mut self, token: &str, body: &Fields) -> Answer {
        let fields = body.check("", &["transaction"])?.object("transaction")?;
        let earlier = &self.find(Kind::Transaction, token)?["metadata"];
        let metadata = merged_metadata(earlier, fields.check("", &["metadata"])?)?;
        let transaction = self.update(Kind::Transaction, token, json!({"metadata": metadata}))?;
        match text(&transaction, "state") {
            "gateway_processing_result_unknown" => self.settle(token),
            _ => Ok(wrapped(200, Kind::Transaction, &transaction)),
        }
    }

    fn awaiting(&self, token: &str, action: &str) -> Answer<&Value> {
        let transaction =
            Some(self.find(Kind::Transaction, token)?).filter(|own| own["required_action"] == action);
        transaction.ok_or_else(|| refusal(422, "not_pending", &format!("It is not pending on a {action}.")))
    }

    fn settle(&mut self, token: &str) -> Answer {
        let request = Fields(self.find(Kind::Transaction, token)?.as_object().cloned().unwrap_or_default());
        let method = self.after_success(request.get("payment_method"), &request)?;
        let change = SUCCEEDED.onto(json!({"payment_method": method, "checkout_url": null}));
        Ok(wrapped(200, Kind::Transaction, &self.update(Kind::Transaction, token, change)?))
    }
}

fn amount_of(transaction: &Value) -> u64 {
    transaction["amount"].as_u64().unwrap_or_default()
}
