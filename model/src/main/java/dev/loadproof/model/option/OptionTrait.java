package dev.loadproof.model.option;

/** What follows from setting an option. The code that acts on a trait asks for it, and keeps no list of options. */
public enum OptionTrait {
    /** A match under it proves less than one without it, so from a request it heals nothing that was found without it. */
    NARROWS_PROOF,
    /** It changes what is compared, and so can make a difference. From a request, a configured pair's check is then not tracked. */
    RESHAPES,
    /** A result's scope lists it as it was written. Filters, exclusions and rules have members of their own. */
    RECORDED,
    /** The comparison cannot share a statement with others. */
    OWN_SCAN,
    /** It can show a column's values under another name, so from a request it makes a table with masks show none. */
    CAN_DISGUISE,
    /** Only loadproof.yml and a direct command may set it. */
    NOT_FROM_CALLERS
}
