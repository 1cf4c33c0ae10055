package dev.loadproof.report.web;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.export.Export;
import dev.loadproof.report.result.Run;
import dev.loadproof.report.run.RunAccess;
import dev.loadproof.report.store.Reports;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Serves a run as a file. */
@RestController
record ExportController(Reports reports, RunAccess access) {

    @GetMapping(
            path = "/api/v1/runs/{id}",
            params = {"format", "format!=json"})
    void export(@PathVariable String id, @RequestParam String format, Caller caller, HttpServletResponse response)
            throws IOException {
        Export export = Setting.of("The query", "format", format).choice(Export.class);
        Run run = access.visible(
                caller,
                (export == Export.HTML ? reports : reports.withoutRows())
                        .runWithResults(id)
                        .orElseThrow(() -> noRun(id)));
        response.setContentType(export.mediaType() + ";charset=UTF-8");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader(
                "Content-Disposition",
                "attachment; filename=\"loadproof-" + id.replaceAll("[^\\w-]", "_") + "." + export.extension() + "\"");
        export.print(run, response.getWriter());
    }

    static LoadproofException noRun(String id) {
        return LoadproofException.notFound(
                "There is no run " + id + ". It may be past its retention; /api/v1/runs lists them.");
    }
}
