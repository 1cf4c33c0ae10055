package dev.loadproof.model;

import dev.loadproof.config.Setting;
import java.time.Duration;

/**
 * How many pairs of tables share a statement, how many statements run at once, and how long an outage is waited out.
 *
 * @param followsLatency whether more than {@code concurrentStatements} may be on their way to a distant warehouse
 */
public record FingerprintSettings(
        int pairsPerStatement, int concurrentStatements, Duration retryFor, boolean followsLatency) {
    /** About how long a warehouse works on a statement of small tables. */
    private static final Duration STATEMENT_TIME = Duration.ofMillis(50);

    private static final int MOST_STATEMENTS_PER_BATCH = 4;
    /** A sweep leaves these to loads and to the other stages. */
    private static final int SPARE_CONNECTIONS = 2;

    public FingerprintSettings(int pairsPerStatement, int concurrentStatements, Duration retryFor) {
        this(pairsPerStatement, concurrentStatements, retryFor, false);
    }

    public static FingerprintSettings read(Setting fingerprint) {
        fingerprint.allowOnly("pairs-per-statement", "concurrent-statements", "retry-for");
        return new FingerprintSettings(
                fingerprint.integerOr("pairs-per-statement", 1, 500, 25),
                fingerprint.integerOr("concurrent-statements", 1, 64, 3),
                fingerprint.durationOr("retry-for", Duration.ofMinutes(10)),
                fingerprint.find("concurrent-statements").isEmpty());
    }

    /** For a caller that makes the batches itself, and gives each a thread. */
    public FingerprintSettings oneAtOnce() {
        return new FingerprintSettings(pairsPerStatement, 1, retryFor);
    }

    /**
     * Keeps a distant warehouse as busy as a near one: while some statements run, others are on their way.
     *
     * @param sharesDescriptions whether one reading of the catalog can serve several statements
     */
    public Pace paceAt(Duration roundTrip, int maxConnections, boolean sharesDescriptions) {
        long onTheirWay = roundTrip.multipliedBy(concurrentStatements).dividedBy(STATEMENT_TIME);
        long room = followsLatency ? Math.max(0, maxConnections - SPARE_CONNECTIONS - concurrentStatements) : 0;
        long statements = sharesDescriptions
                ? Math.min(MOST_STATEMENTS_PER_BATCH, 1 + 2 * roundTrip.toNanos() / STATEMENT_TIME.toNanos())
                : 1;
        return new Pace(
                concurrentStatements + (int) Math.min(room, onTheirWay),
                pairsPerStatement * (int) statements,
                statements > 1 ? 2 * pairsPerStatement : 1);
    }
}
