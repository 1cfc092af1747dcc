//! Finds a manifest's place in a request's schema.

use tillgate_core::FieldPath;
use tillgate_core::schema::View;

/// The schema at `place`, declared or allowed as an extra; or else a hint at what was meant.
pub fn locate<'a>(input: &View<'a>, place: &FieldPath) -> Result<View<'a>, String> {
    let mut view = input.clone();
    for (depth, step) in place.steps().iter().enumerate() {
        let as_extra =
            || view.alternatives().iter().find_map(View::extras).filter(|_| step.as_key().is_some());
        view = view.at(std::slice::from_ref(step)).or_else(as_extra).ok_or_else(|| {
            let parent = FieldPath::from(&place.steps()[..depth]);
            match tillgate_core::nearest(step.as_key().unwrap_or_default(), view.all_property_names()) {
                Some(name) => format!(" Did you mean `{}`?", parent.key(name)),
                None if depth == 0 => " A place starts with `path`, `query`, `headers` or `body`.".to_owned(),
                None => String::new(),
            }
        })?;
    }
    Ok(view)
}
