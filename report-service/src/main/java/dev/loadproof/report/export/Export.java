package dev.loadproof.report.export;

import dev.loadproof.report.result.Run;
import java.io.PrintWriter;

/** The forms in which a run leaves Loadproof as a file. All take their numbers from the run's own document. */
public enum Export {
    CSV("text/csv", "csv"),
    MARKDOWN("text/markdown", "md"),
    JUNIT("application/xml", "xml"),
    HTML("text/html", "html");

    private final String mediaType;
    private final String extension;

    Export(String mediaType, String extension) {
        this.mediaType = mediaType;
        this.extension = extension;
    }

    public String mediaType() {
        return mediaType;
    }

    public String extension() {
        return extension;
    }

    public void print(Run run, PrintWriter out) {
        switch (this) {
            case CSV -> CsvReport.print(run, out);
            case MARKDOWN -> new MarkdownReport(out).print(run);
            case JUNIT -> JunitReport.print(run, out);
            case HTML -> new SignOffReport(out).print(run);
        }
        out.flush();
    }
}
