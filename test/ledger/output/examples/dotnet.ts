import { failing, passing } from "./example.ts";

export default [
  failing(
    "dotnet build",
    `
F /shop/Cart.cs(7,16): error CS0103: The name 'rate' does not exist in the current context [/shop/Shop.csproj]
S Build FAILED.
  /shop/Cart.cs(7,16): error CS0103: The name 'rate' does not exist in the current context [/shop/Shop.csproj]`,
  ),
  failing(
    "dotnet test",
    `
F   Failed Shop.CartTests.Adds [3 ms]
    Error Message:
D    Assert.Equal() Failure: Values differ
D Expected: 4
D Actual:   3
S Failed!  - Failed:     1, Passed:     8, Skipped:     0, Total:     9, Duration: 31 ms - Shop.dll (net8.0)`,
  ),
  passing(
    "dotnet",
    `
S Build succeeded.
      0 Error(s)
S Passed!  - Failed:     0, Passed:     9, Skipped:     0, Total:     9, Duration: 31 ms - Shop.dll (net8.0)`,
  ),
  failing(
    "dotnet test in other languages",
    `
S Fehler!      : Fehler:     1, erfolgreich:    11, übersprungen:     0, gesamt:    12, Dauer: 5 ms - Shop.dll (net8.0)
S 失败!  - 失败:     1，通过:    11，已跳过:     0，总计:    12`,
  ),
  passing(
    "dotnet build in another language",
    `
      2 Aviso(s)
S     0 Erro(s)

  Tempo Decorrido 00:00:02.27`,
  ),
  failing(
    "dotnet build in another language",
    `
      0 Warnung(en)
S     3 Fehler

  Verstrichene Zeit 00:00:01.10`,
  ),
  passing(
    "dotnet test with a long dash",
    `
S Aprovado!  – Com falha:     0, Aprovado:     7, Ignorado:     0, Total:     7, Duração: 2 s - Shop.dll (net8.0)`,
  ),
  passing(
    "dotnet test in another language",
    `
S Bestanden!   : Fehler:     0, erfolgreich:    12, übersprungen:     0, gesamt:    12, Dauer: 5 ms - Shop.dll (net8.0)`,
  ),
];
