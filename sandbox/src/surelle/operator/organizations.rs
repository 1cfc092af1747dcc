//! The tenants, each with records of its own.

use serde_json::{Value, json};

use super::SurelleOperator as Surelle;
use super::sessions::{Account, Role};
use crate::Request;
use crate::surelle::fields::Kind::{OneOf, Text, Texts};
use crate::surelle::fields::{self, Field, optional};
use crate::surelle::merchant;
use crate::surelle::table::{Tables, merge};
use crate::surelle::wire::{Answer, list, no_route, not_found, ok};

pub const MODULES: &str = "marketplace/modules";

pub struct Organizations([Organization; 2]);

pub struct Organization {
    pub record: Value,
    pub tables: Tables,
}

impl Default for Organizations {
    fn default() -> Self {
        let modules = ["copilot_ai", "wallets", "card_issuing", "invoicing"];
        Self([
            Organization::new(Surelle::FIRST_ORGANIZATION, "Northwind Pay", &modules, &["standing_orders"]),
            Organization::new(Surelle::SECOND_ORGANIZATION, "Harbor Payments", &[], &[]),
        ])
    }
}

impl Organizations {
    pub fn find(&mut self, id: &str) -> Answer<&mut Organization> {
        self.0.iter_mut().find(|organization| organization.record["id"] == id).ok_or_else(not_found)
    }

    pub fn list_for(&self, account: &Account) -> Answer {
        let role = if account.role == Role::Partner { "partner" } else { "owner" };
        let own = self.records().filter(|record| account.organizations.iter().any(|id| record["id"] == *id));
        list(own.map(|record| json!({"id": record["id"], "name": record["name"], "role": role})))
    }

    pub fn administer(&mut self, request: &Request, path: &[&str]) -> Answer {
        let accepted = [optional("status", OneOf(&["active", "suspended"])), optional("capabilities", Texts)];
        match (request.method.as_str(), path) {
            ("GET", []) => list(self.records().cloned()),
            ("PUT", [id]) => self.find(id)?.update(request, &accepted),
            _ => Err(no_route()),
        }
    }

    fn records(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|organization| &organization.record)
    }
}

impl Organization {
    fn new(id: &str, name: &str, modules: &[&str], capabilities: &[&str]) -> Self {
        let mut tables = Tables::seeded(&[merchant::SEED, include_str!("seed.json")]);
        for module in modules {
            tables.find(MODULES, module).expect("the seed has every module")["is_active"] = true.into();
        }
        let record = json!({
            "id": id, "name": name, "timezone": "UTC", "status": "active", "capabilities": capabilities,
        });
        Self { record, tables }
    }

    pub fn serve(&mut self, request: &Request) -> Answer {
        match request.method.as_str() {
            "GET" => ok(&self.record),
            "PUT" => {
                self.update(request, &["name", "contact_email", "timezone"].map(|name| optional(name, Text)))
            }
            _ => Err(no_route()),
        }
    }

    fn update(&mut self, request: &Request, accepted: &[Field]) -> Answer {
        merge(&mut self.record, &fields::body(request, accepted)?);
        ok(&self.record)
    }
}
