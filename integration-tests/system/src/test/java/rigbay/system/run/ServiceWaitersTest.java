package rigbay.system.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rigbay.system.Child;
import rigbay.system.Sandbox;

/** Jobs that wait in a service, while they or it are stopped and killed. */
class ServiceWaitersTest extends ServedFixture {
  @Test
  void aWaiterIsOnlyItsClientAndLeavesTheQueueWhenKilled() throws Exception {
    Child holder = holder("--device gpu:2");
    Child first = waiter("first", "");
    Child second = waiter("second", "");
    assertThat(first.process().descendants().map(each -> each.info().command().orElseThrow()))
        .hasSize(2)
        .allMatch(program -> program.endsWith("/bin/rigbay"));
    assertThat(waiters()).containsExactly(first.process().pid(), second.process().pid());

    first.process().destroyForcibly();

    Child.eventually("its leaving", () -> waiters().size() == 1);
    holder.tell("");
    second.exits(0);
    assertThat(order()).containsExactly("second");
  }

  @Test
  void aStoppedWaiterGetsNoGrantBlocksNobodyAndGoesOnWhenContinued() throws Exception {
    Child holder = holder("--device gpu:2");
    Child stopped = waiter("stopped", "");
    Child later = waiter("later", "");
    stopped.suspend();

    holder.tell("");

    later.exits(0);
    job("TZ=elsewhere", "--device gpu:2").exits(0);
    assertThat(status().getArray("holders")).isEmpty();
    assertThat(status().getArray("waiters").getObject(0)).containsEntry("suspended", true);
    stopped.resume();
    stopped.exits(0);
    assertThat(order()).containsExactly("later", "stopped");
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "TERM", "STOP"})
  void waitersGoOnAloneInTheirOrderWhenTheServiceGets(String signal) throws Exception {
    sandbox.environment().put("RIGBAY_SERVICE_SECONDS", signal.equals("STOP") ? "10" : "120");
    Child holder = holder("--device gpu:2");
    List<Child> waiting = new ArrayList<>(List.of(waiter("first", ""), waiter("second", "")));
    Object since = status().getArray("waiters").getObject(0).get("since");
    // So that the first is the last to have a Java.
    waiting.get(0).suspend();

    signal(signal, service.process().pid());

    waiting.add(
        bash("exec rigbay run --device gpu:2 -- sh -c 'echo third >> order'")
            .prints("waiting for"));
    waiting.get(0).resume();
    Child.eventually("the first's Java", () -> hasSeatInOwnJava(waiting.get(0)));
    Child.eventually("the second's", () -> hasSeatInOwnJava(waiting.get(1)));
    service.kill();
    Child.eventually("three in line", () -> activeWaiters().size() == 3);
    assertThat(status().getArray("waiters").getObject(0)).containsEntry("since", since);
    holder.tell("");
    for (Child each : waiting) {
      assertThat(each.exits(0).err()).containsOnlyOnce("waiting for");
    }
    assertThat(order()).containsExactly("first", "second", "third");
  }

  @Test
  void aWaitersLimitCountsFromItsFirstServer() throws Exception {
    holder("--device gpu:2");
    Child limited = waiter("limited", "--wait 3s");

    service.kill();

    assertThat(limited.exits(75).err()).contains("gpu0 is held by");
  }

  @Test
  void aWaiterOutlastsAnUpgradeInPlace() throws Exception {
    service.kill();
    bash("cp -a '" + Sandbox.HOME + "' opt").exits(0);
    Child old = bash("exec opt/bin/rigbay serve --no-web").prints("rigbay: answering");
    Child holder = holder("--device gpu:2");
    Child waiter = job("PATH=$PWD/opt/bin:$PATH", "").prints("waiting for");

    bash("cp opt/bin/rigbay new; mv new opt/bin/rigbay").exits(0);
    old.kill();

    holder.tell("");
    assertThat(waiter.exits(0).out()).isEqualTo(on(0));
    assertThat(waiter.err()).contains("as the service has ended");
  }

  @Test
  void theWaitersOfADeadServiceStartTheirJavasInTheirOrderAndNotAtOnce() throws Exception {
    holder("--device gpu:2");
    List<Child> waiting = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      waiting.add(waiter("job", ""));
    }
    waiting.add(0, waiter("urgent", "--priority 5"));
    Path io = Path.of("/proc/" + waiting.get(0).process().pid() + "/schedstat");
    for (int beats = 0; beats < 3; beats++) {
      String before = Files.readString(io);
      Child.eventually("a beat", () -> !Files.readString(io).equals(before));
    }

    service.kill();

    List<Instant> starts = new ArrayList<>();
    for (Child each : List.of(waiting.get(0), waiting.get(4), waiting.get(8))) {
      Child.eventually("its Java", () -> hasSeatInOwnJava(each));
      starts.add(
          each.process().children().findFirst().orElseThrow().info().startInstant().orElseThrow());
    }
    assertThat(starts.get(1)).isAfter(starts.get(0).plusMillis(500));
    assertThat(starts.get(2)).isAfter(starts.get(1).plusMillis(500));
  }

  @Test
  void waitersWithOtherMasksWaitForTheirOwnCards() throws Exception {
    Child left = holder("--device gpu,name=gpu0");
    Child right = holder("--device gpu,name=gpu1");
    Child first = job("CUDA_VISIBLE_DEVICES=0", "").prints("waiting for");
    Child.eventually("its seat", () -> waiters().size() == 1);
    Child second = job("CUDA_VISIBLE_DEVICES=1", "").prints("waiting for");

    right.tell("");
    assertThat(second.exits(0).out()).isEqualTo(on(1));
    left.tell("");
    assertThat(first.exits(0).out()).isEqualTo(on(0));
    assertThat(first.err() + second.err()).doesNotContain("own Java");
  }

  @Test
  void aWaiterFollowsAnEditOfTheConfig() throws Exception {
    configure("[devices.gpu.a]\npci = '" + CARDS[0].pci() + "'\n");
    onceAnswered();
    holder("");
    Child waiter = job("", "").prints("waiting for");

    configure(
        "[devices.gpu.a]\npci = '%s'\n[devices.gpu.b]\npci = '%s'\n"
            .formatted(CARDS[0].pci(), CARDS[1].pci()));

    assertThat(waiter.exits(0).out()).isEqualTo(on(1));
    assertThat(waiter.err()).contains(ANSWERED).doesNotContain("own Java");
  }

  /** Starts a job for both cards that notes its turn, and waits until it has a seat. */
  private Child waiter(String name, String options) throws Exception {
    Child job =
        bash("exec rigbay run --device gpu:2 %s -- sh -c 'echo %s >> order'"
                .formatted(options, name))
            .prints("waiting for");
    Child.eventually(
        "a seat", () -> !job.process().isAlive() || waiters().contains(job.process().pid()));
    return job;
  }

  /**
   * Its Java has then been told its place, and it has let go of the seat that the service gave it.
   */
  private boolean hasSeatInOwnJava(Child client) throws Exception {
    return client
            .process()
            .children()
            .anyMatch(child -> child.info().command().orElse("").endsWith("/java"))
        && !bash("ls -l /proc/" + client.process().pid() + "/fd").exits(0).out().contains("/queue");
  }

  private List<Long> waiters() throws Exception {
    return all().map(each -> each.getLong("pid")).toList();
  }

  private List<JsonObject> activeWaiters() throws Exception {
    return all().filter(each -> !each.getBoolean("suspended")).toList();
  }

  private Stream<JsonObject> all() throws Exception {
    return status().getArray("waiters").stream().map(JsonObject.class::cast);
  }

  private List<String> order() throws IOException {
    return Files.readAllLines(sandbox.work().resolve("order"));
  }
}
