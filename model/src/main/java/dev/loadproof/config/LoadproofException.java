package dev.loadproof.config;

import static java.util.Objects.requireNonNull;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a user can act on. Its message names the object, the cause and the way out, and holds neither a secret
 * nor a cell value, so it may go anywhere.
 */
public final class LoadproofException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What went wrong, which decides an HTTP status and whether trying again can help. */
    public enum Category {
        INVALID,
        FORBIDDEN,
        NOT_FOUND,
        UNAVAILABLE
    }

    /** How the message of {@link #locked} begins. */
    public static final String LOCKED = "Another transaction holds a lock that this work needs";

    private final Category category;
    private final String detail;
    private final String guarded;

    private LoadproofException(
            Category category, String message, String detail, String guarded, @Nullable Throwable cause) {
        super(message, cause);
        this.category = category;
        this.detail = detail;
        this.guarded = guarded;
    }

    public static LoadproofException of(Category category, String message, @Nullable Throwable cause) {
        return new LoadproofException(category, message, message, message, cause);
    }

    public static LoadproofException invalid(String message) {
        return of(Category.INVALID, message, null);
    }

    public static LoadproofException invalid(String message, Throwable cause) {
        return of(Category.INVALID, message, cause);
    }

    public static LoadproofException notFound(String message) {
        return of(Category.NOT_FOUND, message, null);
    }

    public static LoadproofException forbidden(String message) {
        return of(Category.FORBIDDEN, message, null);
    }

    public static LoadproofException unavailable(String message, @Nullable Throwable cause) {
        return of(Category.UNAVAILABLE, message, cause);
    }

    /** An outage of one table alone. */
    public static LoadproofException locked(String where) {
        return unavailable(
                LOCKED + ", in " + where + ". End that transaction, or raise time-limit to wait longer.", null);
    }

    /** Any failure as one of ours. Another kind of exception may quote data, so its text is only the detail. */
    public static LoadproofException from(RuntimeException failure) {
        if (failure instanceof LoadproofException ours) {
            return ours;
        }
        StackTraceElement[] trace = failure.getStackTrace();
        String message = "Unexpected " + failure.getClass().getSimpleName()
                + (trace.length > 0 ? " at " + trace[0] : "") + ". This is a bug in Loadproof; please report it.";
        return invalid(message, failure).withDetail(message + " (" + failure.getMessage() + ")");
    }

    /** The same failure with a fuller wording, which may quote cell values. */
    public LoadproofException withDetail(String fuller) {
        return new LoadproofException(category, message(), fuller, guarded, getCause());
    }

    /** The same failure, whose message quotes an engine on a name, with a wording that does not. */
    public LoadproofException orWithoutEngineText(String wording) {
        return new LoadproofException(category, message(), detail, wording, getCause());
    }

    /** The message, for where a name that an engine quotes could have been made of a cell. */
    public String withoutEngineText() {
        return guarded;
    }

    /** The same failure with a further sentence. */
    public LoadproofException andThat(String sentence) {
        return new LoadproofException(
                category, message() + " " + sentence, detail + " " + sentence, guarded + " " + sentence, getCause());
    }

    public Category category() {
        return category;
    }

    public String message() {
        return requireNonNull(getMessage());
    }

    /** Only for whoever supplied the data: never for logs or outcome records. */
    public String detail() {
        return detail;
    }

    /** Looks into the fuller wording without handing it out, as in asking whether an engine has named a constraint. */
    public boolean detailMatches(Predicate<String> test) {
        return test.test(detail);
    }

    /** Whether trying again later can help. */
    public boolean isOutage() {
        return category == Category.UNAVAILABLE;
    }
}
