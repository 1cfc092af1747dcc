use proptest::prelude::*;

use super::*;

const ARTICLES: [[&str; 2]; 7] = [
    ["List charges", "Includes refunded ones"],
    ["Create refund", "Returns money"],
    ["Gift card balance", "Überweisung"],
    ["Payout schedule", "When a subscription's takings reach the bank"],
    ["Возврат платежа", "Как вернуть деньги на счёт"],
    ["Terminal settings", "For a customer"],
    ["Card gift balance", "Überweisung"],
];

fn handbook() -> String {
    let mut builder = IndexBuilder::new([3.0, 1.0]);
    ARTICLES.into_iter().for_each(|article| builder.add(article));
    builder.relate(&["give back", "reimburse"], &[("refund", 0.9)]);
    builder.relate(&["withdrawal"], &[("disbursement", 0.9)]);
    builder.relate(&["disbursement"], &[("payout", 0.9)]);
    builder.relate(&["impersonate"], &[("masquerade", 0.9), ("refund schedule", 0.9), ("@act", 0.9)]);
    builder.build().0
}

fn search(query: &str) -> Found {
    Index { text: &handbook(), documents: ARTICLES.len() }.search(query)
}

fn order(query: &str) -> Vec<usize> {
    search(query).hits.iter().map(|hit| hit.document).collect()
}

#[test]
fn a_word_in_the_title_counts_for_more_and_any_form_of_it_is_found() {
    assert_eq!(order("refunds"), [1, 0]);
    assert_eq!(order("überweisung"), [2, 6]);
}

#[test]
fn russian_is_stemmed_without_its_stop_words_and_with_yo_folded() {
    assert_eq!(terms("Как вернуть платёж на счёт"), terms("вернуть платежи счета"));
    assert_eq!(order("возвраты платежей"), [4]);
    assert!(!search("как сделать возврат платежа").is_weak);
}

#[test]
fn words_that_only_look_related_stay_apart() {
    for (one, other) in [("terminate", "terminals"), ("custom", "customer"), ("set", "settings")] {
        assert_ne!(terms(one), terms(other));
    }
    assert_eq!(terms("paid cancellations"), terms("pay cancel"));
}

#[test]
fn neighbours_in_a_title_beat_the_same_words_in_another_order() {
    assert_eq!(order("gift card"), [2, 6]);
    assert_eq!(order("card gift"), [6, 2]);
}

#[test]
fn typos_clipped_words_and_compounds_are_understood() {
    for (query, document) in [
        ("refnud", 1),
        ("erfund", 1),
        ("shedule", 3),
        ("sched", 3),
        ("reimbrse", 1),
        ("pay out", 3),
        ("giftcard", 2),
    ] {
        assert_eq!(order(query).first(), Some(&document), "{query}");
    }
}

#[test]
fn a_phrase_is_found_with_words_between_but_not_by_half() {
    assert_eq!(order("give the buyer's deposit back")[0], 1);
    assert_eq!(order("give"), [0_usize; 0]);
}

#[test]
fn a_synonym_of_a_synonym_is_followed_when_the_first_leads_nowhere() {
    assert_eq!(order("withdrawal"), [3]);
}

#[test]
fn entries_that_lead_to_no_document_leave_no_trace() {
    let text = handbook();
    assert!(text.contains("reimburs") && !text.contains("imperson") && !text.contains("masquerad"));
}

#[test]
fn a_query_about_something_else_is_weak() {
    for query in ["", "the of", "xqzv", "weather forecast for the river bank in Paris"] {
        assert!(search(query).is_weak, "{query}");
    }
    for query in ["refund", "takings", "create a refund for Alice", "refund ch_3Nk21"] {
        assert!(!search(query).is_weak, "{query}");
    }
}

#[test]
fn a_long_query_is_cut() {
    assert_eq!(order(&format!("refund {}payout", "é ".repeat(100_000))), [1, 0]);
}

#[test]
fn line_endings_do_not_matter() {
    let text = handbook().replace('\n', "\r\n");
    assert_eq!(Index { text: &text, documents: ARTICLES.len() }.search("reimbrse"), search("reimbrse"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_name_finds_its_document_first(name in "[a-zé=~?@^_:>{} \n]{0,12}[a-z]\\PC{0,12}", other in "\\PC{0,40}") {
        let mut builder = IndexBuilder::new([1.0]);
        builder.add([&format!("{name} {other}")]);
        builder.add_with([&other], Traits { names: vec![name.clone()], subject: Vec::new(), actions: Vec::new(), prior: 0.5, is_deprecated: true });
        let found = Index { text: &builder.build().0, documents: 2 }.search(&name);
        prop_assert_eq!((found.hits[0].document, found.is_weak), (1, false));
    }
}

#[test]
fn every_case_of_a_russian_noun_has_one_stem() {
    let nouns = [
        "лимит лимита лимиты лимитов лимитами",
        "терминал терминала терминалом терминалов",
        "ссылка ссылку ссылок ссылками",
        "настройка настройки настроек",
        "кошелёк кошелька кошельков",
        "список списка списках",
        "правило правила правил правилами",
        "срок срока сроков",
    ];
    let mut stems = std::collections::BTreeSet::new();
    for forms in nouns {
        let found = super::terms(forms);
        assert!(found.iter().all(|stem| *stem == found[0]) && stems.insert(found[0].clone()), "{found:?}");
    }
}
