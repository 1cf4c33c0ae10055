package dev.loadproof.report.estimate;

import dev.loadproof.config.Setting;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.platform.http.Bodies;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.result.Prepared;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
record EstimateController(ConfirmedRuns runs) {

    @PostMapping("/runs/prepare")
    Prepared prepare(InputStream body, Caller caller) throws IOException, InterruptedException {
        caller.require(TokenRole.RUN);
        return runs.prepare(Bodies.text(body), caller);
    }

    @PostMapping("/runs/execute")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Map<String, String> execute(InputStream body, Caller caller) throws IOException, InterruptedException {
        caller.require(TokenRole.RUN);
        Setting request = Setting.ofRequest(Bodies.text(body)).allowOnly("confirmation");
        return Map.of("runId", runs.execute(request.required("confirmation").text(), caller));
    }

    @GetMapping("/keys")
    Map<String, List<String>> lastKey(@RequestParam String table, Caller caller) {
        caller.requireTable(table);
        return Map.of("key", runs.lastKey(table, caller));
    }
}
