Attribute VB_Name = "xl_defense_python"
' Starts Python through xlwings' DLL. Every setting is fixed when the add-in is built:
' xlwings' own VBA would take them from whichever workbook is open.
Option Explicit
Option Private Module

#If Win64 Then
Private Const DLL_NAME As String = "xlwings64-{xlwings}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings64-{xlwings}.dll" (ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#Else
Private Const DLL_NAME As String = "xlwings32-{xlwings}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings32-{xlwings}.dll" (ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#End If
Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal fileName As LongPtr) As LongPtr

Private lastFailure As Date

' Nothing if Python does not start. It is then left alone for a while, or each cell would wait.
Public Function PythonServer() As Object
    Dim dllPath As String, server As Variant
    If Now < DateAdd("s", 10, lastFailure) Then Exit Function
    dllPath = DllFolder() & "\" & DLL_NAME
    If LoadLibraryW(StrPtr(dllPath)) <> 0 Then
        If XLPyDLLActivateAuto(server, ServerCommand(), 1) = 0 Then
            Set PythonServer = server
            Exit Function
        End If
    End If
    lastFailure = Now
End Function
