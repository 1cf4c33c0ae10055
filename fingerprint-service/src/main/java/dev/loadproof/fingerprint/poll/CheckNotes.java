package dev.loadproof.fingerprint.poll;

import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Role;
import dev.loadproof.model.ScanRequest;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.platform.events.Signals;
import dev.loadproof.warehouse.Warehouses;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells polling of the checks that loads and hooks bring about, whoever announced them. A change is struck off only by a scan of
 * the whole tables that starts after its signal was read.
 */
public record CheckNotes(Warehouses warehouses) {
    /** How the ids of the loads and runs that polling starts begin. */
    static final String NOTICED = "poll-";

    /** For comparisons that have been planned, and may have to wait for a twin or for their turn. */
    public List<PollNote> planned(List<ScanRequest> scans, Instant now) {
        return polledAmong(scans).stream()
                .map(scan -> {
                    TableOptions options = scan.spec().options();
                    Duration twin = options.get(TableOption.WAIT_FOR_TWIN)
                            .filter(wait -> scan.ref().batchId() != null)
                            .orElse(Duration.ZERO);
                    return PollNote.expected(
                            subjectOf(scan),
                            now,
                            now.plus(twin)
                                    .plus(PollTimes.of(options).orElseThrow().longestWait()));
                })
                .toList();
    }

    /** For scans that are about to read. One that then fails has an ERROR to show for it, and one that is lost is asked for again. */
    public List<PollNote> starting(List<ScanRequest> scans, Instant now) {
        Map<Boolean, List<ScanRequest>> byWhole =
                polledAmong(scans).stream().collect(Collectors.partitioningBy(this::readsAllAsItIsNow));
        List<PollNote> notes = new ArrayList<>();
        requireNonNull(byWhole.get(false)).forEach(scan -> notes.add(PollNote.expected(subjectOf(scan), now, now)));
        List<ScanRequest> whole = requireNonNull(byWhole.get(true));
        SignalReader signals = new SignalReader(warehouses);
        try {
            Map<Reference, String> tokens = signals.tokensOf(whole.stream()
                    .flatMap(scan -> Stream.of(Role.values())
                            .filter(role -> role != scan.spec().absent())
                            .map(scan.spec()::side))
                    .toList());
            Function<Reference, String> lastCommits = signals.lastCommits();
            for (ScanRequest scan : whole) {
                List<Reference> sides =
                        List.of(scan.spec().source(), scan.spec().target());
                notes.add(PollNote.checked(
                        subjectOf(scan),
                        now,
                        sides.stream()
                                .map(side -> tokens.getOrDefault(
                                        side, signals.hasSignal(side) ? SignalReader.ABSENT : SignalReader.SILENT))
                                .toList(),
                        sides.stream().map(lastCommits).toList()));
            }
        } catch (LoadproofException unreadable) {
            // Nothing is struck off. The scan meets the same failure, and reports it.
        }
        return notes;
    }

    /** A run that someone has asked for may have rules of its own, or be given up half way. */
    private static List<ScanRequest> polledAmong(List<ScanRequest> scans) {
        return scans.stream()
                .filter(scan -> Signals.isCoordinated(scan.ref())
                        || Stream.of(NOTICED, Signals.HOOK_RUN)
                                .anyMatch(scan.ref().runId()::startsWith))
                .filter(scan -> PollTimes.of(scan.spec().options()).isPresent())
                .toList();
    }

    private boolean readsAllAsItIsNow(ScanRequest scan) {
        ComparisonSpec spec = scan.spec();
        return spec.partitions() == null
                && Stream.of(Role.values())
                        .noneMatch(role -> spec.pins().of(role).isPresent()
                                && spec.side(role) instanceof TableReference table
                                && warehouses
                                        .get(table.connection())
                                        .engine()
                                        .timeTravel()
                                        .isPresent());
    }

    private PollNote.Subject subjectOf(ScanRequest scan) {
        return new SignalReader(warehouses)
                .subjectOf(
                        String.valueOf(scan.ref().pair()),
                        scan.spec().source(),
                        scan.spec().target());
    }
}
