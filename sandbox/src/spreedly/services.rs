//! What Spreedly asks of others: 3DS servers, fraud providers and card networks.

use serde_json::json;

use super::charges::{SUCCEEDED, Standing};
use super::fields::{Answer, Fields, invalid, is_among, refusal};
use super::listing::check_query;
use super::store::{Kind, Store, merge};
use super::vault::Behaviour;
use super::{no_route, wrapped};
use crate::{Request, Response};

impl Store {
    /// A failed authentication is a 201 too, with `succeeded: false`.
    pub fn authenticate(&mut self, provider: &str, body: &Fields) -> Answer {
        self.find(Kind::ScaProvider, provider)?;
        let fields = body.unwrapped("transaction")?;
        let optional = "amount currency_code test_scenario force_daf exemption_type acquiring_bank_fraud_rate \
            three_ds_requestor_challenge_ind";
        fields.check("payment_method_token browser_info", &[optional])?.amount()?;
        let method = self.find(Kind::PaymentMethod, fields.text("payment_method_token"))?;
        let standing = match self.behaviour(method) {
            Behaviour::Challenges => Standing::pending("challenge"),
            Behaviour::Declines(_) => Standing::failed("The cardholder was not authenticated."),
            _ => SUCCEEDED,
        };
        let mut transaction = json!({
            "transaction_type": "Sca::Authentication",
            "sca_provider_key": provider,
            "payment_method_key": method["token"],
            "payment_method": method,
        });
        merge(&mut transaction, fields.without("payment_method_token browser_info"));
        Ok(wrapped(201, Kind::Transaction, &self.add(Kind::Transaction, standing.onto(transaction))))
    }

    pub fn forward_claim(&mut self, token: &str, body: &Fields) -> Answer {
        if self.find(Kind::Transaction, token)?["protect_fraud_check"].is_null() {
            return Err(refusal(422, "not_protected", "This transaction had no fraud check."));
        }
        let required = "amount currency case_id charge_id order_id processor_name issue_date due_date \
            reason_code reason_description reason_type status";
        body.unwrapped("claim")?.check(required, &["additional_amount comments source_type type"])?;
        Ok(Response::json(
            200,
            &json!({"claim": {"status": "success", "message": "The claim was forwarded."}}),
        ))
    }

    /// The networks never have an update.
    pub fn inquire(&mut self, body: &Fields) -> Answer {
        let fields = body.unwrapped("card_refresher_inquiry")?;
        fields.check("payment_method_token region", &["updating_service"])?;
        let card_type = &self.find(Kind::PaymentMethod, fields.text("payment_method_token"))?["card_type"];
        if !is_among(fields.text("region"), "NA EU LATAM") {
            return Err(invalid("region", "must be NA, EU or LATAM"));
        } else if card_type.is_null() {
            return Err(invalid("payment_method_token", "must be a card"));
        } else if card_type != "visa" && !fields.has("updating_service") {
            return Err(invalid("updating_service", "is needed for a card other than Visa"));
        }
        let mut inquiry = json!({
            "transaction_type": "Inquiry",
            "inquiry_status": "succeeded",
            "card_refresh_transaction": {"transaction_type": "NoUpdate"},
        });
        merge(&mut inquiry, fields.0.into());
        Ok(wrapped(200, Kind::Transaction, &self.add(Kind::Inquiry, SUCCEEDED.onto(inquiry))))
    }

    pub fn network_token(&self, aspect: &str, request: &Request) -> Answer {
        let known = match aspect {
            "token_status" => json!("ACTIVE"),
            "card_metadata" => json!({"shortDescription": "Sandbox Bank", "backgroundColor": "0x1f3a5f"}),
            _ => return Err(no_route()),
        };
        const FIELD: &str = "payment_method_token";
        check_query(request, FIELD)?;
        let token = request.parameter(FIELD).ok_or_else(|| invalid(FIELD, "must be given"))?;
        if self.find(Kind::PaymentMethod, &token)?["network_tokenization"].is_null() {
            return Err(invalid(FIELD, "has no network token"));
        }
        Ok(Response::json(200, &json!({aspect: known})))
    }
}
