package dev.loadproof.comparison;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.outcome.UsedKey;
import dev.loadproof.warehouse.Relation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The columns that say which source row and target row are the same row. There may be none. */
public record Key(List<ColumnPair> columns, UsedKey.Origin origin) {
    public static final Key NONE = new Key(List.of(), UsedKey.Origin.NONE);

    /** The key of the options, else a primary key; empty when one may still be inferred. */
    static Optional<Key> given(ComparisonSpec spec, Pairing pairing, Relation source, Relation target) {
        Optional<List<String>> declared = spec.options().get(TableOption.KEY);
        if (declared.isPresent()) {
            List<ColumnPair> columns = declared.get().stream()
                    .map(name -> pairing.find(name).orElseThrow(() -> notCompared(name, spec, pairing)))
                    .distinct()
                    .toList();
            return Optional.of(columns.isEmpty() ? NONE : new Key(columns, UsedKey.Origin.DECLARED));
        }
        return Stream.of(source.primaryKey(), target.primaryKey())
                .filter(names -> !names.isEmpty()
                        && names.stream().allMatch(name -> pairing.find(name).isPresent()))
                .findFirst()
                .map(names -> new Key(
                        names.stream()
                                .map(name -> pairing.find(name).orElseThrow())
                                .toList(),
                        UsedKey.Origin.PRIMARY_KEY));
    }

    private static LoadproofException notCompared(String name, ComparisonSpec spec, Pairing pairing) {
        return LoadproofException.invalid(
                "The key names \"" + name + "\", which is not a compared column of both " + spec.source() + " and "
                        + spec.target() + "." + new Names<>(pairing.pairs(), ColumnPair::name).suggestionFor(name));
    }

    public UsedKey used() {
        return new UsedKey(names(), origin);
    }

    public List<String> names() {
        return columns.stream().map(ColumnPair::name).toList();
    }
}
