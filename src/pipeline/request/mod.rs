//! From checked input to the bytes of an HTTP request.

mod body;
mod styles;
mod target;

use hyper::body::Bytes;
use serde_json::{Map, Value, json};
use tillgate_core::catalog::{BodyFormat, Details, Encoding, Location, Method, fill_template};
use tillgate_core::text::plain;
use url::Url;

pub use styles::percent_encoded;

use self::target::{Problem, at, target};
use crate::{Call, Flow, Halt, Server};

/// It has no `Debug`, since it may hold credentials.
#[derive(Clone)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    /// The part of the URL's path that follows the base.
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<Bytes>,
    pub may_be_redirected: bool,
}

impl Request {
    pub fn new(method: Method, url: Url) -> Self {
        Self {
            method,
            path: url.path().to_owned(),
            url,
            headers: Vec::new(),
            body: None,
            may_be_redirected: method.is_safe(),
        }
    }

    pub fn set_body(&mut self, media_type: &str, bytes: Vec<u8>) {
        self.attach(Location::Header, "Content-Type", media_type);
        self.body = Some(bytes.into());
    }

    /// A header replaces one of the same name.
    pub fn attach(&mut self, location: Location, name: &str, value: &str) {
        let mut take = |name: &str| {
            let position = self.headers.iter().position(|(other, _)| other.eq_ignore_ascii_case(name));
            position.map(|position| self.headers.remove(position).1)
        };
        match location {
            Location::Query => {
                self.url.query_pairs_mut().append_pair(name, value);
            }
            Location::Cookie => {
                let others = take("Cookie").map(|others| others + "; ").unwrap_or_default();
                self.headers.push(("Cookie".to_owned(), format!("{others}{name}={value}")));
            }
            Location::Header | Location::Path => {
                take(name);
                self.headers.push((name.to_owned(), value.to_owned()));
            }
        }
    }
}

/// The request for `input`, without credentials.
pub fn build(server: &Server, call: &Call, input: &Value) -> Flow<Request> {
    let details = server.catalog.details(call.operation);
    let base = server.base_url(details.server.as_deref()).map_err(Halt::refused)?;
    let built = without_body(server, call, base, input).and_then(|mut request| {
        if let Some((body, value)) = details.body.as_ref().zip(input.get("body")) {
            let (media_type, bytes) =
                body::encode(body, value).map_err(|complaint| ("body".into(), complaint))?;
            request.set_body(
                fixed_header(server, "content-type")
                    .filter(|_| body.format != BodyFormat::Multipart)
                    .unwrap_or(&media_type),
                bytes,
            );
        }
        Ok(request)
    });
    built.map_err(|(place, complaint)| Halt::refused(format!("`{}` {complaint}", call.name_of(&place))))
}

fn without_body(server: &Server, call: &Call, base: &str, input: &Value) -> Result<Request, Problem> {
    let details = server.catalog.details(call.operation);
    let target = target(call.operation.path, details, input)?;
    let url = Url::parse(&format!("{base}/{}", target.strip_prefix('/').unwrap_or(&target)));
    let url = url.map_err(|error| ("path".into(), format!("gives no valid URL: {error}.")))?;
    let path = target.split('?').next().unwrap_or_default().to_owned();
    let mut request = Request { path, ..Request::new(call.operation.method, url) };
    // A redirect could lead to an operation that is switched off.
    request.may_be_redirected &= !server.policy.is_selective();
    request.attach(Location::Header, "Accept", details.accept.as_deref().unwrap_or("application/json"));
    for (name, value) in given(input, "headers") {
        match encoding_of(details, "headers", name) {
            (Some(Location::Cookie), encoding) => {
                let pairs = styles::pairs(name, value, &encoding).map_err(at("headers", name))?;
                pairs.iter().for_each(|pair| {
                    request.attach(Location::Cookie, &percent_encoded(&pair.key), &pair.encoded_value())
                });
            }
            (_, encoding) => {
                let text =
                    styles::inline(name, value, &encoding, str::to_owned).map_err(at("headers", name))?;
                let flaw = match &text {
                    text if text.contains(['\r', '\n']) => Some("has a line break"),
                    text if text.trim_ascii() != text => Some("starts or ends with a space"),
                    _ => None,
                };
                if let Some(flaw) = flaw {
                    return Err(at("headers", name)(format!("{flaw}, which a header can't carry.")));
                }
                request.attach(Location::Header, name, &text);
            }
        }
    }
    let tenant =
        server.profile.tenant.as_ref().and_then(|tenant| tenant.header.as_ref()).zip(call.tenant.as_ref());
    for (name, value) in server.profile.headers.iter().chain(tenant) {
        request.attach(Location::Header, name, value);
    }
    Ok(request)
}

fn fixed_header<'a>(server: &'a Server, name: &str) -> Option<&'a String> {
    server.profile.headers.iter().find_map(|(fixed, value)| fixed.eq_ignore_ascii_case(name).then_some(value))
}

fn given<'a>(input: &'a Value, group: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    input[group].as_object().into_iter().flatten()
}

fn encoding_of(details: &Details, group: &str, name: &str) -> (Option<Location>, Encoding) {
    let declared = details
        .parameters
        .iter()
        .find(|parameter| parameter.name == name && parameter.location.group() == group);
    declared.map_or_else(Default::default, |parameter| (Some(parameter.location), parameter.encoding.clone()))
}

/// The request as an agent or a person may see it: the same encoders, run on masked input.
pub fn shown(server: &Server, call: &Call, request: &Request) -> Value {
    let details = server.catalog.details(call.operation);
    let mut input = call.input.clone();
    if let Some((body, value)) = details.body.as_ref().zip(input.get_mut("body")) {
        *value = body::without_files(body, value);
    }
    server.masker.json(&mut input);
    let base = server.base_url(details.server.as_deref()).unwrap_or_default();
    let mut shown = json!({"method": request.method.name()});
    if let Ok(masked) = without_body(server, call, base, &input) {
        let content_type = request.headers.iter().filter(|(name, _)| name == "Content-Type");
        let content_type = content_type.map(|(name, value)| {
            (name.clone(), value.split("; boundary=").next().unwrap_or_default().to_owned())
        });
        let headers = masked.headers.into_iter().chain(content_type);
        shown["url"] = masked.url.as_str().into();
        shown["headers"] = headers
            .map(|(name, value)| (name, server.masker.identifier(&value).into()))
            .collect::<Map<_, _>>()
            .into();
    }
    if let Some((body, value)) = details.body.as_ref().zip(input.get("body")) {
        let as_form = (body.format == BodyFormat::Form).then(|| body::form(body, value).ok()).flatten();
        shown["body"] = as_form.map_or_else(|| value.clone(), Value::String);
    }
    shown
}

/// The path alone, masked.
pub fn shown_path(server: &Server, call: &Call) -> String {
    let mut values = json!({"path": call.input["path"]});
    server.masker.json(&mut values);
    let template = call.operation.path.split(['?', '#']).next().unwrap_or_default();
    fill_template(template, |name| percent_encoded(&plain(&values["path"][name])))
}
