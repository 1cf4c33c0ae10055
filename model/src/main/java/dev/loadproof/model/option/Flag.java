package dev.loadproof.model.option;

/**
 * How an option is written on the command line, where it goes by its key.
 *
 * @param label stands for the value in the help
 */
public record Flag(Shape shape, String label, String description) {
    /** What follows the flag. Lists and mappings have commas between their items. */
    public enum Shape {
        SWITCH,
        VALUE,
        LIST,
        MAPPING
    }
}
