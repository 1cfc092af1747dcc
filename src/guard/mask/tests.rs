use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn masker() -> Masker {
    Masker::new(&Profile::default(), vec!["configured-key".into()])
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(masker().text(text), expected);
}

fn masked(mut value: Value) -> Value {
    masker().json(&mut value);
    value
}

#[test]
fn a_card_number_is_masked_however_it_is_written() {
    check("paid with 4242424242424242.", "paid with ************4242.");
    check("4242 4242 4242 4242 12/30", "************4242 12/30");
    check("Amex 3782-822463-10005", "Amex ***********0005");
    check(r"body:\n5555555555554444\n", r"body:\n************4444\n");
    check("card%5Bnumber%5D=4111111111111111&x=1", "card%5Bnumber%5D=************1111&x=1");
    check("note=my%204111111111111111", "note=my%20************1111");
    check("%B4111111111111111^DOE/J", "%B************1111^DOE/J");
    check("https://a.test/?pan=4111111111111111", "https://a.test/?pan=************1111");
    check("карта4242424242424242", "карта************4242");
}

#[test]
fn ids_references_and_links_come_through_whole() {
    let texts = [
        "txn_4242424242424242",
        "INV-4242424242424242",
        "0.4242424242424242",
        "reference 8815658961765250",
        "https://pay.test/4242424242424242?client_secret=pi_1_secret_2&token=eyJhbGci.x.y",
        "Invalid password: too short",
        "The CVC check failed",
        "HN52 TOTP 4867 1207 4097 9492 5557",
    ];
    texts.into_iter().for_each(|text| check(text, text));
    let reply = json!({"id": 4242424242424242_u64, "pspReference": "4242424242424242", "cvc_check": "pass"});
    assert_eq!(masked(reply.clone()), reply);
}

#[test]
fn secrets_go_by_their_name_and_by_their_form() {
    assert_eq!(
        masked(
            json!({"card": {"number": "4242424242424241", "cvc": 123}, "api_key": {"a": 1}, "password": null})
        ),
        json!({"card": {"number": "************4241", "cvc": REMOVED}, "api_key": {"a": REMOVED}, "password": null})
    );
    check("CVV 123, security code is 4567", "CVV [removed], security code is [removed]");
    check("<cvv>123</cvv><password>a b</password>x", "<cvv>[removed]</cvv><password>[removed]</password>x");
    check(r#"{\"password\":\"hunter two\"}"#, r#"{\"password\":\"[removed]\"}"#);
    check("card%5Bcvc%5D=123&secret=abc&x=1", "card%5Bcvc%5D=[removed]&secret=[removed]&x=1");
    check("Authorization: Basic dTpw\n", "Authorization: Basic [removed]\n");
    check("Bad key sk_live_abcdefgh1234, configured-key!", "Bad key [removed], [removed]!");
    check(
        "-----BEGIN RSA PRIVATE KEY-----\nMII\n-----END RSA PRIVATE KEY----- ok",
        "-----BEGIN RSA PRIVATE KEY-----[removed]-----END RSA PRIVATE KEY----- ok",
    );
}

#[test]
fn one_word_is_masked_if_it_is_a_card_a_key_or_a_token_got_later() {
    let masker = masker();
    masker.conceal("a_long_token_got_first");
    masker.conceal("got2nd");
    for (word, shown) in [
        ("4242424242424242", "************4242"),
        ("4242_4242_4242_4242", "************4242"),
        ("sk_live_onlylettershere", REMOVED),
        ("a_long_token_got_first", REMOVED),
        ("got2nd", REMOVED),
        ("payment_method_details", "payment_method_details"),
    ] {
        let mut value = json!({word: 1, "note": word});
        masker.json(&mut value);
        assert_eq!(value, json!({shown: 1, "note": shown}));
    }
}

#[test]
fn a_revealed_secret_is_shown_unless_it_is_our_own() {
    let mut reply =
        json!({"keys": [{"secret": "whsec_0123456789abc"}, {"secret": "configured-key"}], "secret": "s"});
    masker().json_revealing(&mut reply, &["keys[].secret".into()]);
    assert_eq!(
        reply,
        json!({"keys": [{"secret": "whsec_0123456789abc"}, {"secret": REMOVED}], "secret": REMOVED})
    );
}

#[test]
fn an_integer_beyond_a_double_becomes_its_digits() {
    let reply = serde_json::from_str("[18446744073709551617, 9007199254740991, 10.50, 1.000000000000000001]")
        .unwrap();
    assert_eq!(
        masked(reply).to_string(),
        r#"["18446744073709551617",9007199254740991,10.50,"1.000000000000000001"]"#
    );
}

#[test]
fn invisible_characters_are_shown_and_emoji_stay() {
    check("a\u{200B}b\u{202E}\u{E0041}\u{1B}\n", "a<U+200B>b<U+202E><U+E0041><U+001B>\n");
    check("👩\u{200D}💻 ❤\u{FE0F} می\u{200C}خواهم", "👩\u{200D}💻 ❤\u{FE0F} می\u{200C}خواهم");
    assert_eq!(masked(json!({"a\u{200B}": 1})), json!({"a<U+200B>": 1}));
}

#[test]
fn a_value_is_judged_by_the_label_beside_it() {
    let pairs = |code: &str, number: &str| {
        json!([
            {"key": "ccVerificationValue", "value": code},
            {"field": "/payment_source/card/number", "value": number},
            {"name": "pspReference", "value": "4242424242424242"},
            {"currency": "IDR", "value": 4242424242424242_u64},
        ])
    };
    assert_eq!(masked(pairs("737", "4242424242424241")), pairs(REMOVED, "************4241"));
}

#[test]
fn what_only_resembles_a_secret_stays() {
    let reply: Value = serde_json::from_str(
        r#"{"rate": 4242.424242424242, "source": "card_4242424242424242", "checks": {"cvv": "pass", "cvc": "M"},
        "errors": {"password": ["is too short"]}, "api_key": {"id": "key_1", "created_at": 5},
        "url": "/pay/4242424242424242", "link": "https://pay.test/?order_number=4242424242424242",
        "text": "Basic plan, bearer bonds, day pass: 2 May. The password is required. {\"password\":\"\",\"a\":1}"}"#,
    )
    .unwrap();
    assert_eq!(masked(reply.clone()), reply);
}

#[test]
fn secrets_in_sentences_and_links_go() {
    check("My password is swordfish now", "My password is [removed] now");
    check(r#"{"password":"a\"b","c":1}"#, r#"{"password":"[removed]","c":1}"#);
    check("postgres://app:hunter2@db/x", "postgres://app:[removed]@db/x");
    check("https://a.test/?password=abc&token=t", "https://a.test/?password=[removed]&token=t");
    check("sent Bearer eyJhbGciOiJIUzI1NiJ9.e30.x.", "sent Bearer [removed].");
    check("https://a.test/x,4242424242424242,12", "https://a.test/x,************4242,12");
    check("4242 - 4242  4242\u{200B}4242", "************4242");
    check("4242%204242%204242%204242", "************4242");
}

#[test]
fn a_card_in_other_groups_or_digits_is_masked() {
    let spellings = [
        "42424242 42424242",
        "424242 424242 4242",
        "42 42 42 42 42 42 42 42",
        "4 2 4 2 4 2 4 2 4 2 4 2 4 2 4 2",
        "42\u{200B}42424\u{AD}242424242",
        "4242<!-- -->4242</b><b>4242\\u00a04242",
        "４２４２－４２４２－４２４２－４２４２",
        "٤٢٤٢ ٤٢٤٢ ٤٢٤٢ ٤٢٤٢",
    ];
    spellings.into_iter().for_each(|text| check(text, "************4242"));
    check("Card no. 4242,4242,4242,4242", "Card no. ************4242");
    check("pay+378282246310005", "pay+***********0005");
    check("4222222222222", "*********2222");
}

#[test]
fn the_code_after_a_card_goes_and_an_amount_stays() {
    check("5555-5555-5555-4444-12/27", "************4444-12/27");
    check("4242424242424242|12|27|123", "************4242|12|27|[removed]");
    check("4242424242424242:123:12/2027", "************4242:[removed]:12/2027");
    check("4242 4242 4242 4242 123", "************4242 [removed]");
    check("CVV １２３", "CVV [removed]");
    for rest in [" 100 USD", ",250\n", " 12/27 150.00", " 12/27/2026"] {
        check(&format!("4242424242424242{rest}"), &format!("************4242{rest}"));
    }
    assert_eq!(
        masked(json!({"reference": "4242424242424242|12|27|123", "id": "2027/4242424242424242"})),
        json!({"reference": "************4242|12|27|[removed]", "id": "2027/4242424242424242"})
    );
}

#[test]
fn an_account_number_is_a_cards_only_if_it_has_the_length_and_no_bank() {
    let whole = json!([
        {"iban": "DE66 5001 0517 9297 0957 33", "account_number": "646180625851781282"},
        {"account_number": "4242424242424242", "ifsc": "HDFC0000001"},
        {"bank_account": {"number": "4242 4242 4242 4242"}},
        {"account_number": "30569309025904", "note": "ids 4242,4242,4242,4242"},
    ]);
    assert_eq!(masked(whole.clone()), whole);
    for name in ["account_number", "iban", "phone"] {
        assert_eq!(masked(json!({name: "4242 4242 4242 4242"})), json!({name: "************4242"}));
    }
    assert_eq!(
        masked(json!({"tracking_number": "VISA 4242 4242 4242 4242"})),
        json!({"tracking_number": "VISA ************4242"})
    );
}

#[test]
fn a_postal_pin_and_a_ticket_stay() {
    let reply = json!({
        "lines": ["PIN 560001 Bengaluru", "MG Road, Bengaluru, PIN: 560001", "Karnataka PIN 560001."],
        "address": {"pin": "560001"}, "day_pass": {"price": 12}, "museum_pass": {"price": 9}, "boarding_pass": "A12",
    });
    assert_eq!(masked(reply.clone()), reply);
    for text in ["PIN 4829", "Card PIN 482913", "PIN: 482913", "pin=482913", "Use PIN 482913 to sign in"] {
        check(text, &text.replace("482913", REMOVED).replace("4829", REMOVED));
    }
    assert_eq!(
        masked(json!({"smtp_pass": "a", "pin": 482913})),
        json!({"smtp_pass": REMOVED, "pin": REMOVED})
    );
}

#[test]
fn national_ids_sign_in_tokens_and_gift_cards_go() {
    let reply = |hidden: &str, jwt: &str| {
        json!({
            "ssn": hidden, "governmentId": {"type": "passport", "number": hidden}, "id_number": hidden,
            "login_token": hidden, "processor_token": hidden, "session": {"token": jwt},
            "gift_card": {"id": "gc_1", "gan": hidden, "code": hidden}, "gift_card_number": hidden,
            "id_number_type": "us_ssn", "national_id": "verified", "token": "56wyNnSmuA6CWYP7w0MiYCVIbW6",
            "payment_method_token": "A1", "sca_authentication_token": "B2", "next_page_token": "eyJh.e30.x",
        })
    };
    assert_eq!(masked(reply("078-05-1120", "eyJh.e30.x")), reply(REMOVED, REMOVED));
    check(
        "SSN 078 05 1120 on file, <id_number>X1234567</id_number>",
        "SSN [removed] on file, <id_number>[removed]</id_number>",
    );
    check("Invalid ssn: 9 digits are needed", "Invalid ssn: 9 digits are needed");
}

#[test]
fn a_national_id_goes_by_its_type_and_under_a_qualified_name() {
    let reply = |hidden: &str| {
        json!([
            {"id_number_secondary": hidden, "apiKeyPrimary": hidden, "id_number_secondary_provided": "Y"},
            {"document": {"type": "passport", "number": hidden}, "id_card": {"number": hidden}},
            {"id_numbers": [{"type": "us_ssn", "value": hidden}, {"type": "za_smart", "value": hidden}]},
            {"type": "nationalIdNumber", "number": hidden},
            {"documentType": "DRIVERS_LICENSE", "documentNumber": hidden},
            {"type": "password", "value": hidden},
            {"type": "invoice", "number": "A-17", "phone_secondary": "555 0100", "address_2": "Loft 4"},
            {"type": "passport", "value": 13000, "currency": "USD"},
            {"type": "pass", "value": 25}, {"type": "cvv", "value": "match"}, {"name": "Nino", "number": "7"},
        ])
    };
    assert_eq!(masked(reply("X1234567")), reply(REMOVED));
    assert_eq!(masked(json!({"type": "token", "value": "4242424242424242"}))["value"], "************4242");
}

#[test]
fn an_error_does_not_repeat_a_secret() {
    let reply = |hidden: &str| {
        json!({"errors": [
            {"field": "ssn", "rejectedValue": hidden, "message": "is too short"},
            {"type": "too_short", "loc": ["body", "password"], "input": hidden},
            {"type": "missing", "loc": ["body", "password"], "input": {"city": "Oslo", "pin": hidden}},
            {"loc": ["body", "password", "hint"], "input": "a pet"},
            {"field": "amount", "rejectedValue": -5},
        ]})
    };
    assert_eq!(masked(reply("123 456")), reply(REMOVED));
}

#[test]
fn a_cards_code_and_stripe_go() {
    assert_eq!(
        masked(json!({"card": {"code": "123", "cid": 1234}})),
        json!({"card": {"code": REMOVED, "cid": REMOVED}})
    );
    let others = json!({"card": {"code": "visa", "cid": "c_1"}, "error": {"code": "123", "cid": "1234"}});
    assert_eq!(masked(others.clone()), others);
    check(";4242424242424242=27121011230?", ";************4242=[removed]?");
    check("%B4242424242424242^DOE/J^27121011230?", "%B************4242^DOE/J^[removed]?");
    check("57 4242424242424242D27121011230F", "57 ************4242D[removed]");
    check("4242424242424242=1500 USD", "************4242=1500 USD");
}

#[test]
fn a_secret_column_or_form_input_goes() {
    check(
        "name,SSN,cvv,sum\r\n\"Doe, J\",\"078-05-1120\",123,500\r\nRoe,,match,600",
        "name,SSN,cvv,sum\r\n\"Doe, J\",\"[removed]\",[removed],500\r\nRoe,,match,600",
    );
    check(r#"<input name="password" value="a b">"#, r#"<input name="password" value="[removed]">"#);
    check("<input value='123' name='card[cvc]'/>", "<input value='[removed]' name='card[cvc]'/>");
    for text in
        ["Hi, reset your password\nThanks, Pim", r#"<input name="pin"><input name="sum" value="500">"#]
    {
        check(text, text);
    }
}

#[test]
fn a_record_keeps_no_id_that_could_be_a_card() {
    let reply =
        |id: &str| json!({"id": id, "url": format!("https://a.test/{id}"), "amount": 4242424242424242_u64});
    let mut recorded = reply("4242424242424242");
    masker().json_for_record(&mut recorded);
    assert_eq!(recorded, reply("************4242"));
}

#[test]
fn keys_that_mask_alike_both_stay() {
    assert_eq!(
        masked(json!({"4242424242424242": 1, "4242 4242 4242 4242": 2})),
        json!({"************4242": 1, "************4242 #1": 2})
    );
}

/// Were any of these quadratic, the test would not end.
#[test]
fn hostile_text_is_masked_in_linear_time() {
    let pieces = [
        "password]",
        "password=[",
        "/password>",
        "a://b?secret=",
        "-----BEGIN PRIVATE KEY-----",
        "A PRIVATE KEY----- ",
        "://4242424242424242/",
        "1111-",
        "4 ",
        "4242<a ",
        "4242424242424242_",
        "ssn 1",
        "DE66 5001 0517 9297 0957 33",
        "a:",
        "Basic ",
        "<a id=pin value=",
        "4242424242424242=2712101",
        "a,ssn\n\"",
    ];
    for piece in pieces {
        let text = piece.repeat(400_000 / piece.len()) + " configured-key";
        assert!(!masker().text(&text).contains("configured-key"), "{piece}");
    }
}

fn card_number() -> impl Strategy<Value = String> {
    "4[0-9]{14}|5[1-5][0-9]{13}|3[47][0-9]{12}|6011[0-9]{11}|220[0-4][0-9]{11}".prop_map(|start| {
        let doubled =
            start.bytes().rev().enumerate().map(|(at, digit)| u32::from(digit - b'0') * (2 - at as u32 % 2));
        let sum: u32 = doubled.map(|product| if product > 9 { product - 9 } else { product }).sum();
        format!("{start}{}", (10 - sum % 10) % 10)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_planted_card_number_never_survives(
        number in card_number(),
        separator in "[ -]?",
        before in r"(\PC{0,12}[ (\n])?",
        after in r"([ ),\n]\PC{0,12})?",
        name in "note|description|message|value|number|account_number|pan",
    ) {
        let groups: Vec<&str> = (0..number.len()).step_by(4).map(|at| &number[at..number.len().min(at + 4)]).collect();
        let shown = masked(json!({name: format!("{before}{}{after}", groups.join(&separator))})).to_string();
        prop_assert!(!shown.replace([' ', '-'], "").contains(&number[..12]), "{shown}");
    }

    #[test]
    fn any_text_is_masked_without_a_panic_and_loses_our_key(
        parts in prop::collection::vec(r#"cvv|password|4242|%|[-=:> "\\/é<.]|[0-9]{1,16}|://|configured-key"#, 0..24),
    ) {
        prop_assert!(!masker().text(&parts.concat()).contains("configured-key"));
    }
}

#[test]
fn the_manifests_secrets_go_in_any_casing_and_in_text_too() {
    let profile = Profile { secret_fields: vec!["transaction_key".into()], ..Profile::default() };
    let mut reply = json!({
        "transactionKey": "k1",
        "transcript": "a=1&transaction_key=k2 <transactionKey>k3</transactionKey><cvNumber>888</cvNumber>",
    });
    Masker::new(&profile, Vec::new()).json(&mut reply);
    let transcript = "a=1&transaction_key=[removed] <transactionKey>[removed]</transactionKey><cvNumber>[removed]</cvNumber>";
    assert_eq!(reply, json!({"transactionKey": REMOVED, "transcript": transcript}));
}
