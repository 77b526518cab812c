package rigbay.system.swap;

/**
 * A component that holds up its bundle's later components, for longer than a pause in an update.
 */
public final class SlowStart {
  static final String XML =
      """
      <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="slow" immediate="true">
        <implementation class="rigbay.system.swap.SlowStart"/>
      </scr:component>
      """;

  void activate() throws InterruptedException {
    Thread.sleep(3000);
  }
}
