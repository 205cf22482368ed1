Attribute VB_Name = "xl_defense_calls"
' Passes a call to Python as plain values, and makes real errors of the ones that come back.
Option Explicit
Option Private Module

Public Function CallPython(ByVal functionName As String, ByVal arguments As Variant) As Variant
    Dim server As Object, values() As Variant, i As Long
    On Error GoTo failed
    Set server = PythonServer()
    If server Is Nothing Then
        CallPython = CVErr(xlErrName)
        Exit Function
    End If
    ReDim values(LBound(arguments) To UBound(arguments))
    For i = LBound(arguments) To UBound(arguments)
        If IsObject(arguments(i)) Then
            If arguments(i).Areas.Count > 1 Then GoTo failed
            values(i) = arguments(i).Value2
        Else
            values(i) = arguments(i)
        End If
    Next i
    CallPython = WithRealErrors(server.CallUDF("xl_defense.hosts.excel.udfs", functionName, values))
    Exit Function
failed:
    CallPython = CVErr(xlErrValue)
End Function

Public Function WithRealErrors(ByVal result As Variant) As Variant
    Dim r As Long, c As Long
    If Not IsArray(result) Then
        WithRealErrors = RealError(result)
        Exit Function
    End If
    For r = LBound(result, 1) To UBound(result, 1)
        If IsOneRow(result) Then
            result(r) = RealError(result(r))
        Else
            For c = LBound(result, 2) To UBound(result, 2)
                result(r, c) = RealError(result(r, c))
            Next c
        End If
    Next r
    WithRealErrors = result
End Function

Private Function IsOneRow(ByRef result As Variant) As Boolean
    On Error GoTo oneDimension
    IsOneRow = UBound(result, 2) < LBound(result, 2)
    Exit Function
oneDimension:
    IsOneRow = True
End Function
