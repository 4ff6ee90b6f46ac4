//! One definition for the contexts of an element that turn out alike.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::{Definition, Model, Pattern, Presence};

/// Makes one definition of those that say the same. The others are left with nothing that refers to them.
pub fn share_equal_types(model: &mut Model) {
    let mut kept = FxHashMap::default();
    let number_of = |(number, definition): (usize, &Definition)| {
        let attributes = definition
            .attributes
            .iter()
            .map(|own| (own.name.clone(), (own.value.clone(), own.presence == Presence::Required)));
        let meaning = (definition.names.clone(), BTreeMap::from_iter(attributes), definition.content.clone());
        *kept.entry(meaning).or_insert(number)
    };
    let numbers = Vec::from_iter(model.definitions.iter().enumerate().map(number_of));
    for (number, &shared) in numbers.iter().enumerate().filter(|(number, shared)| number != *shared) {
        let comment = std::mem::take(&mut model.definitions[number].comment);
        let shared = &mut model.definitions[shared];
        shared.comment = format!("{}; {comment}", shared.comment);
        // The title and the counts would be those of one context alone.
        shared.title = shared.name().local.to_string();
        shared.attributes.iter_mut().for_each(|attribute| attribute.comment.clear());
    }
    model.replace_elements(|number| Pattern::Element(numbers[number]));
}
