package dev.loadproof.report.export;

import dev.loadproof.report.result.Run;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** The Markdown report with lists of names, cut to a length that a comment may have. */
public final class PullRequestComment {
    /** GitHub takes 65,536 characters, and the lists need room too. */
    private static final int LONGEST_REPORT = 50_000;

    private PullRequestComment() {}

    public static void print(Run run, List<NameList> lists, PrintWriter out) {
        StringWriter text = new StringWriter();
        Export.MARKDOWN.print(run, new PrintWriter(text));
        String report = text.toString();
        out.print(
                report.length() <= LONGEST_REPORT
                        ? report
                        : report.substring(0, report.lastIndexOf('\n', LONGEST_REPORT))
                                + "\n\nThe report is cut here to fit a comment. The formats html and json have all of it.\n");
        lists.forEach(list -> list.asMarkdown().ifPresent(line -> out.println("\n" + line)));
    }
}
