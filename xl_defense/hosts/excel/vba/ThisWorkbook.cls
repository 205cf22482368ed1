Option Explicit

Private WithEvents excelEvents As Application

Private Sub Workbook_Open()
    Dim book As Workbook
    Set excelEvents = Application
    For Each book In Application.Workbooks
        Rebind book
    Next book
End Sub

Private Sub excelEvents_WorkbookOpen(ByVal Wb As Workbook)
    Rebind Wb
End Sub
