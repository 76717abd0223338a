//! Approval is local. A stored macro says which steps a person approved only in a seal that one installation's key
//! verifies, and only for exactly that route.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::learn::Macro;
use crate::task::step_file;

/// One installation's secret. It never goes into a store that others can read.
#[derive(Clone, Serialize, Deserialize)]
pub struct ApprovalKey(pub [u8; 32]);

#[derive(Clone, Serialize, Deserialize)]
pub struct Approval {
    /// Indices into the macro's steps.
    pub steps: Vec<usize>,
    seal: String,
}

/// All of a macro that decides what a replay does.
#[derive(PartialEq)]
pub struct Route(String);

impl Route {
    pub fn of(known: &Macro) -> Self {
        // Every field is named, so that a new one cannot be left out of the seal by oversight.
        let Macro {
            site,
            goal,
            secrets,
            start,
            fixed: _,
            examples: _,
            mut steps,
            sign_in: _,
            http_auth,
            expect,
            version: _,
            taught_by: _,
            successes: _,
            failures: _,
            succeeded_at: _,
        } = known.clone();
        steps.iter_mut().for_each(|step| step.by_person = false);
        let route = (site, goal, secrets, steps, expect);
        let mut text = serde_json::to_string(&route).expect("a macro has only string keys");
        // A macro with neither has the seal that it always had.
        if !known.sign_in.is_empty() || http_auth.is_some() {
            let sign_in = step_file::list::serialize(&known.sign_in, serde_json::value::Serializer);
            text += &serde_json::json!([sign_in.expect("so has a step"), http_auth]).to_string();
        }
        text.extend(start.map(|start| serde_json::json!({ "start": start }).to_string()));
        Self(text)
    }
}

impl ApprovalKey {
    pub fn random() -> Result<Self, getrandom::Error> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map(|()| Self(bytes))
    }

    pub(super) fn seal(&self, route: &Route, steps: Vec<usize>) -> Approval {
        Approval { seal: BASE64_STANDARD.encode(self.mac(route, &steps).finalize().into_bytes()), steps }
    }

    pub(super) fn has_sealed(&self, route: &Route, approval: &Approval) -> bool {
        let seal = BASE64_STANDARD.decode(&approval.seal);
        seal.is_ok_and(|seal| self.mac(route, &approval.steps).verify_slice(&seal).is_ok())
    }

    fn mac(&self, Route(route): &Route, steps: &[usize]) -> Hmac<Sha256> {
        let mac = Hmac::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        mac.chain_update(route).chain_update(serde_json::json!(steps).to_string())
    }
}
