package dev.loadproof.config;

import java.util.List;

/** What a request may ask for. A service limits its callers; a direct command has nothing to protect from its own user. */
public record RequestLimits(FileRoots roots, boolean guardsSql) {
    public static final RequestLimits NONE = new RequestLimits(FileRoots.ANYWHERE, false);

    public static RequestLimits of(Config config) {
        return new RequestLimits(config.fileRoots(), true);
    }

    public void check(Pair pair) {
        if (pair.name() == null) {
            for (Reference side : List.of(pair.source(), pair.target())) {
                if (side instanceof FileReference files) {
                    check(files);
                }
            }
        }
        if (guardsSql) {
            TableOptions.NONE
                    .with(pair.requested(), false)
                    .sql()
                    .forEach(sql -> SqlGuard.checkExpression(sql.option(), sql.text()));
        }
    }

    public void check(FileReference files) {
        files.paths().forEach(roots::check);
    }

    /** Files that the configuration itself names are trusted wherever they lie. */
    public FileRoots rootsFor(Pair pair) {
        return pair.name() == null ? roots : FileRoots.ANYWHERE;
    }
}
