package rigbay.system.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rigbay.embed.Rigbay;
import rigbay.simulator.Card;
import rigbay.simulator.Fault;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Renderer;
import rigbay.simulator.Stage;
import rigbay.system.Child;
import rigbay.system.RealDriver;

/** Who gets which device, among real processes. */
class LeaseCasesTest extends JobFixture {
  @Test
  void aRefusedJobGetsNoneOfItsCardsAndLearnsWhoHoldsThem() throws Exception {
    configure("[devices.gpu.x]\n[devices.gpu.y]\n[devices.gpu.z]\n");
    Child first = holder("--device gpu,name=x --device gpu,name=y");
    long job =
        first.process().children().flatMap(ProcessHandle::children).findFirst().orElseThrow().pid();

    Child second = bash("rigbay run --device gpu,name=y --device gpu,name=z --wait 0 -- touch ran");
    assertThat(second.exits(75).err()).contains("sh (pid " + job);
    assertThat(sandbox.work().resolve("ran")).doesNotExist();
    bash("rigbay run --device gpu,name=z --wait 0 -- true").exits(0);
    bash("rigbay run --device gpu,name=y --wait 1s -- true").exits(75);
  }

  @Test
  void waitersAreServedInOrderExceptThatASuspendedOneIsPassed() throws Exception {
    Child holder = holder("");
    Child suspended = waiter("suspended");
    waiter("second");
    Child third = waiter("third");
    suspended.suspend();

    holder.tell("");
    third.exits(0);
    suspended.resume();
    suspended.exits(0);
    assertThat(sandbox.work().resolve("order")).hasContent("second\nthird\nsuspended");
  }

  @Test
  void aCardThatFivePlatformsListIsLeasedOnce() throws Exception {
    var platforms = new Platform[5];
    Arrays.fill(platforms, Platform.amd(Card.amd(1)));
    simulate().driver("amd", platforms);
    Child holder = holder("");
    Child second = waiter("second");
    holder.tell("");
    second.exits(0);
  }

  @Test
  void aJobThatNeedsNoGpuHoldsNoneAndSeesNone() throws Exception {
    Card card = Card.nvidia(1);
    Machine machine = simulate().driver("nvidia", Platform.nvidia(card)).cuda(card);
    String look = machine.renderer(Renderer.CUDA) + "; " + machine.renderer(Renderer.KARMA);
    Child job = bash("rigbay run --device gpu:0 -- sh -c '" + look + "; echo blind; read line'");
    assertThat(job.prints("blind").out()).isEqualTo("blind\n");
    assertThat(bash("rigbay run --wait 0 -- sh -c '" + look + "'").exits(0).out().lines())
        .containsExactly(card.uuid(), card.uuid());
  }

  @Test
  void aJobInsideAJobGetsThatJobsCardAndNoOther() throws Exception {
    Card[] cards = {Card.nvidia(1), Card.nvidia(2)};
    Machine machine = simulate().driver("nvidia", Platform.nvidia(cards)).cuda(cards);
    String outer = "rigbay run --device gpu,uuid=" + cards[1].uuid() + " -- rigbay run --wait 0 ";
    assertThat(bash(outer + "-- " + machine.renderer(Renderer.HOUDINI)).exits(0).out().lines())
        .containsExactly(cards[1].uuid());
    bash(outer + "--device gpu:2 -- true").exits(69);
  }

  @Test
  void aRenderInsideAJobUsesTheJobsOwnDevice() throws Exception {
    sandbox.drivers(RealDriver.POCL).environment().remove("RIGBAY_CONFIG");
    bash("rigbay run --device cpu -- rigbay render --wait 0 --size 32x32 --samples 1 --out in.png")
        .exits(0);
    assertThat(sandbox.work().resolve("in.png")).isNotEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"husk --token=SECRET shot.usd", "/opt/husk --token=a/SECRET"})
  void aCommandLineInQuotesIsNotFoundAndNothingOfItIsStored(String line) throws Exception {
    tryCard().exits(0);
    sandbox.rigbay("run", "--", line).exits(127);

    assertThat(sandbox.folder().resolve("state").toFile().listFiles(File::isFile))
        .isNotEmpty()
        .allSatisfy(
            file -> assertThat(file).content(StandardCharsets.ISO_8859_1).doesNotContain("SECRET"));
  }

  @Test
  void aListenerHearsOfOneLeaseFromBeforeTheJobStartsUntilItsLeftoverEnds() throws Exception {
    Machine machine = simulate().driver("amd", Platform.amd(Card.amd(1), Card.amd(2)));
    Child listener = sandbox.host(Listening.class).prints("listening");
    // The job's own look at the driver comes after its lease.
    machine.faults("amd", Fault.hang(Stage.LIST));
    Child job = bash("exec rigbay run -- sh -c 'sleep 600 & echo $! > child.pid; read line'");
    listener.prints("ADDED");
    machine.faults("amd");
    ProcessHandle child = process("child");
    job.tell("");
    job.exits(0);
    Thread.sleep(1500);
    assertThat(listener.out()).doesNotContain("REMOVED");
    child.destroy();
    listener.prints("REMOVED").tell("");

    assertThat(listener.exits(0).out().lines()).containsExactly("listening", "ADDED", "REMOVED");
  }

  static final class Listening {
    public static void main(String[] arguments) throws Exception {
      try (var host = Rigbay.start()) {
        host.listen(
            event -> {
              if (event instanceof rigbay.api.Event.OfLease) {
                System.out.println(event.change());
              }
            });
        host.devices().list();
        System.out.println("listening");
        System.in.read();
      }
    }
  }

  private Child waiter(String name) throws Exception {
    Child waiter = sandbox.rigbay("run", "--", "sh", "-c", "echo " + name + " >> order");
    waiter.prints("waiting for");
    Child.eventually(
        name + " to be in the queue",
        () -> status().getArray("waiters").toString().contains("pid=" + waiter.process().pid()));
    return waiter;
  }
}
